//! How large the parts of a file may be. Each limit is far above real use.

/// The size of a file, in bytes.
pub const FILE_BYTES: usize = 1 << 31;
/// The number of a virtual register, a block or a stack object.
pub const NUMBER: u32 = 1_000_000_000;
/// The size of a type, in bits.
pub const TYPE_BITS: u32 = 32_768;
/// The lanes of a vector.
pub const LANES: u32 = 255;
/// The number of an address space.
pub const ADDRESS_SPACE: u32 = 254;
/// The operands of one instruction.
pub const OPERANDS: usize = 60_000;
/// The keys of one YAML mapping.
pub const KEYS: usize = 500;
/// How deeply YAML collections nest.
pub const NESTING: usize = 32;
/// What the YAML aliases of one document expand to, in bytes.
pub const ALIAS_BYTES: usize = 1 << 20;
