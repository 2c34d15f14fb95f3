//! The names of subregister indices: `sub1`, `sub2_sub3`, `hi16`.

use std::borrow::Cow;

use isel_core::mir::SubReg;

pub fn named(name: &str) -> Option<SubReg> {
    let (words, half) = match name
        .strip_suffix("lo16")
        .map(|rest| (rest, 0))
        .or(name.strip_suffix("hi16").map(|rest| (rest, 16)))
    {
        Some(("", offset)) => return Some(SubReg::new(offset, 16)),
        Some((rest, offset)) => (rest.strip_suffix('_')?, Some(offset)),
        None => (name, None),
    };
    let (first, count) =
        super::physical::consecutive(words, "sub").filter(|(first, count)| first + count <= 32)?;
    let (offset, bits) = (u32::from(first) * 32, u32::from(count) * 32);
    Some(half.map_or(SubReg::new(offset, bits), |half| SubReg::new(offset + half, 16)))
}

pub fn name(sub: SubReg) -> Cow<'static, str> {
    let half = if sub.offset().is_multiple_of(32) { "lo16" } else { "hi16" };
    match (sub.offset() / 32, sub.bits()) {
        (0, 32) => "sub0".into(),
        (1, 32) => "sub1".into(),
        (0, 16) => half.into(),
        (word, 16) => format!("sub{word}_{half}").into(),
        (word, bits) => super::physical::tuple_name("sub", word as u16, (bits / 32) as u16).into(),
    }
}
