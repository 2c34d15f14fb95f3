//! Vector elements at an index of each lane's own. Registers can be indexed only by a scalar.

use amdgpu_target::prelude::*;
use smallvec::SmallVec;

use super::words::{from_words, word_of};

/// Up to this many elements, a comparison for each is no more than tests of the index's bits.
const LONGEST_CHAIN: u32 = 4;

type Words = SmallVec<[Operand; 32]>;

/// How many elements a vector has, and how many words each of them.
#[complex_pattern(OfWords, accepts = [_: v2s32, _: v3s32, _: v4s32, _: v2s64, _: b256])]
fn of_words(cx: &Context, vector: Operand) -> Option<(Operand, u32, u32)> {
    let ty = cx.ty(vector);
    ty.element().bits().is_multiple_of(32).then(|| (vector, ty.lanes(), ty.element().bits() / 32))
}

#[emitter]
fn extract(
    emit: &mut Emitter,
    (vector, count, size): (Operand, u32, u32),
    index: Operand,
) -> Operand {
    let mut words: Words = (0..count * size).map(|at| word_of(emit, vector, at)).collect();
    let size = size as usize;
    if count <= LONGEST_CHAIN {
        for element in 1..count as usize {
            let is_chosen = G_ICMP::<s1, Vcc>(EQ, index, element as u32);
            for at in 0..size {
                words[at] = G_SELECT::<s32>(is_chosen, words[element * size + at], words[at]);
            }
        }
        return from_words(emit, &words[..size]);
    }
    // Each bit of the index halves the candidates.
    for bit in (0..).map(|place| 1 << place).take_while(|&bit| bit < count) {
        let is_set = match 2 * bit < count {
            true => G_ICMP::<s1, Vcc>(NE, G_AND::<s32>(index, bit), 0),
            false => G_ICMP::<s1, Vcc>(UGE, index, bit),
        };
        let mut left = Words::new();
        for pair in words.chunks(2 * size) {
            for at in 0..size {
                let odd = pair.get(size + at);
                left.push(odd.map_or(pair[at], |&odd| G_SELECT::<s32>(is_set, odd, pair[at])));
            }
        }
        words = left;
    }
    from_words(emit, &words)
}

#[emitter]
fn insert(
    emit: &mut Emitter,
    (vector, count, size): (Operand, u32, u32),
    new: Operand,
    index: Operand,
) -> Operand {
    let mut words = Words::new();
    for element in 0..count {
        let is_chosen = G_ICMP::<s1, Vcc>(EQ, index, element);
        for at in 0..size {
            let old = word_of(emit, vector, element * size + at);
            words.push(G_SELECT::<s32>(is_chosen, word_of(emit, new, at), old));
        }
    }
    from_words(emit, &words)
}

patterns! {
    pub INDEXING for Amdgpu;

    rule extract_by_lane {
        G_EXTRACT_VECTOR_ELT::<Vgpr>(OfWords(vector), index: s32 + Vgpr) => extract(emit, vector, index)
    }
    rule insert_by_lane {
        G_INSERT_VECTOR_ELT::<Vgpr>(OfWords(vector), new, index: s32 + Vgpr) => insert(emit, vector, new, index)
    }
}
