//! Physical registers, as runs of 32-bit units.

use std::borrow::Cow;
use std::fmt::Write;

use isel_core::mir::{Bank, PhysReg};

use super::{Agpr, Sgpr, Vgpr};

/// The numbered files: a name, the first unit, how many registers, and the bank.
const FILES: [(&str, u16, u16, Bank); 4] = [
    ("sgpr", 0, 106, Sgpr),
    ("ttmp", 108, 16, Sgpr),
    ("vgpr", 256, 256, Vgpr),
    ("agpr", 512, 256, Agpr),
];

/// `count` scalar registers, from `s{first}` up.
pub const fn sgprs(first: u16, count: u8) -> PhysReg {
    PhysReg { first: FILES[0].1 + first, count }
}

/// `count` vector registers, from `v{first}` up.
pub const fn vgprs(first: u16, count: u8) -> PhysReg {
    PhysReg { first: FILES[2].1 + first, count }
}

macro_rules! special_registers {
    ($($constant:ident $name:literal $first:literal $count:literal,)*) => {
        $(
            #[doc = concat!("`$", $name, "`.")]
            pub const $constant: PhysReg = PhysReg { first: $first, count: $count };
        )*
        const SPECIAL: &[(&str, PhysReg)] = &[$(($name, $constant)),*];
    };
}

special_registers! {
    EXEC "exec" 128 2,
    MODE "mode" 130 1,
    SCC "scc" 131 1,
    VCC "vcc" 132 2,
    EXEC_LO "exec_lo" 128 1,
    EXEC_HI "exec_hi" 129 1,
    VCC_LO "vcc_lo" 132 1,
    VCC_HI "vcc_hi" 133 1,
    M0 "m0" 134 1,
    FLAT_SCR "flat_scr" 136 2,
    FLAT_SCR_LO "flat_scr_lo" 136 1,
    FLAT_SCR_HI "flat_scr_hi" 137 1,
    SGPR_NULL "sgpr_null" 138 1,
    SGPR_NULL64 "sgpr_null64" 138 2,
    PRIVATE_RSRC_REG "private_rsrc_reg" 140 4,
    SP_REG "sp_reg" 144 1,
    FP_REG "fp_reg" 145 1,
    SRC_SHARED_BASE "src_shared_base" 146 2,
    SRC_SHARED_LIMIT "src_shared_limit" 148 2,
    SRC_PRIVATE_BASE "src_private_base" 150 2,
    SRC_PRIVATE_LIMIT "src_private_limit" 152 2,
}

pub(super) fn named(name: &str) -> Option<PhysReg> {
    let Some(&(prefix, base, size, _)) =
        FILES.iter().find(|file| name.starts_with(file.0) && !name.contains("null"))
    else {
        return SPECIAL.iter().find(|special| special.0 == name).map(|special| special.1);
    };
    let (first, count) =
        consecutive(name, prefix).filter(|&(first, count)| first + count <= size)?;
    Some(PhysReg { first: base + first, count: count.try_into().ok()? })
}

pub(super) fn name(reg: PhysReg) -> Cow<'static, str> {
    match (SPECIAL.iter().find(|special| special.1 == reg), file(reg)) {
        (Some(special), _) => special.0.into(),
        (_, Some(&(prefix, base, ..))) if reg.count != 0 => {
            tuple_name(prefix, reg.first - base, reg.count.into()).into()
        }
        _ => "noreg".into(),
    }
}

pub(super) fn bank(reg: PhysReg) -> Bank {
    file(reg).map_or(Sgpr, |file| file.3)
}

fn file(reg: PhysReg) -> Option<&'static (&'static str, u16, u16, Bank)> {
    FILES.iter().find(|&&(_, base, size, _)| (base..base + size).contains(&reg.first))
}

/// The first number and the count in a name such as `sgpr4_sgpr5`.
pub(super) fn consecutive(name: &str, prefix: &str) -> Option<(u16, u16)> {
    let mut numbers =
        name.split('_').map(|part| part.strip_prefix(prefix)?.parse::<u8>().ok().map(u16::from));
    let first = numbers.next()??;
    let count =
        numbers.try_fold(1, |count, number| (number? == first + count).then_some(count + 1))?;
    Some((first, count))
}

pub(super) fn tuple_name(prefix: &str, first: u16, count: u16) -> String {
    (first..first + count).fold(String::new(), |mut name, number| {
        let separator = if number == first { "" } else { "_" };
        let _ = write!(name, "{separator}{prefix}{number}");
        name
    })
}
