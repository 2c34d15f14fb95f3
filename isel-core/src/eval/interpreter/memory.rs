//! Memory without bounds: what was never written comes from the seed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use hashbrown::HashMap;

use crate::eval::lane::set_bits;
use crate::eval::{Seed, Sharing, Value};

const PAGE: u64 = 64;
/// Set in the address of the word that holds a symbol's address.
const TABLE_TAG: u64 = 0x7f << 56;

/// The address of a global or a function. It follows from the name, so all runs agree on it.
pub fn symbol_address(name: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    name.trim_start_matches(['@', '&']).trim_matches('"').hash(&mut hasher);
    (hasher.finish() >> 32 | 1 << 32) << 20
}

/// Where a program finds the address of a symbol that it does not know itself.
pub(super) fn table_entry(address: u64) -> u64 {
    address | TABLE_TAG
}

/// A byte of some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// What kind of memory it is in.
    pub sharing: Sharing,
    /// Which work-group or lane that belongs to.
    pub owner: u32,
    /// Its address there.
    pub address: u64,
}

impl Place {
    /// A byte of the memory that everyone shares.
    pub const fn device(address: u64) -> Self {
        Self { sharing: Sharing::Device, owner: 0, address }
    }

    /// The byte that is `bytes` further on.
    #[must_use]
    pub const fn plus(self, bytes: u64) -> Self {
        Self { address: self.address.wrapping_add(bytes), ..self }
    }

    fn page(self) -> (Self, usize) {
        (Self { address: self.address & !(PAGE - 1), ..self }, (self.address % PAGE) as usize)
    }
}

#[derive(Clone)]
struct Page {
    written: u64,
    /// Each with its undefined bits.
    bytes: [[u8; 2]; PAGE as usize],
}

/// The bytes that have been written.
#[derive(Clone, Default)]
pub struct Memory {
    pages: HashMap<Place, Page>,
}

impl Memory {
    /// Writes the whole bytes of a value, the lowest first.
    pub fn write(&mut self, place: Place, value: &Value) {
        let (mut done, count) = (0, value.width() / 8);
        while done < count {
            let (key, first) = place.plus(done.into()).page();
            let page = self.pages.entry(key).or_insert(Page { written: 0, bytes: [[0; 2]; _] });
            for at in (first..PAGE as usize).take((count - done) as usize) {
                let byte = value.extract(done * 8, 8);
                page.bytes[at] = [byte.bits() as u8, byte.undefined_bits() as u8];
                page.written |= 1 << at;
                done += 1;
            }
        }
    }

    /// Every byte that has been written, in no order.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.pages
            .iter()
            .flat_map(|(key, page)| set_bits(page.written).map(|at| key.plus(at.into())))
    }
}

/// What a run has written, over what it was given.
#[derive(Clone)]
pub(super) struct Layers {
    pub written: Memory,
    pub given: Vec<Arc<Memory>>,
    pub seed: Seed,
}

impl Layers {
    pub fn read(&self, place: Place, bits: u32) -> Value {
        let step = if place.address.is_multiple_of(4) { 32 } else { 8 };
        Value::from_pieces(bits, step, |offset, bits| {
            let at = place.plus((offset / 8).into());
            let within = (at.address % 4) as u32 * 8;
            self.word(Place { address: at.address & !3, ..at }).extract(within, bits)
        })
    }

    fn word(&self, place: Place) -> Value {
        let (key, first) = place.page();
        let layers = std::iter::once(&self.written).chain(self.given.iter().map(|layer| &**layer));
        let (mut missing, mut bits, mut undefined) = (0b1111, 0, 0);
        for page in layers.filter_map(|layer| layer.pages.get(&key)) {
            for at in set_bits(page.written >> first & missing) {
                let [byte, open] = page.bytes[first + at as usize].map(u32::from);
                (bits, undefined) = (bits | byte << (8 * at), undefined | open << (8 * at));
            }
            missing &= !(page.written >> first);
        }
        if missing != 0 {
            let seeded = self.seeded(place);
            bits |= set_bits(missing).map(|at| seeded & 0xff << (8 * at)).sum::<u32>();
        }
        Value::from(bits).undefining(undefined.into())
    }

    fn seeded(&self, Place { sharing, owner, address }: Place) -> u32 {
        if address & 0xff << 56 == TABLE_TAG {
            return ((address & !TABLE_TAG & !7) >> (address % 8 * 8)) as u32;
        }
        self.seed.fork(u64::from(owner) << 2 | sharing as u64).word(address)
    }
}
