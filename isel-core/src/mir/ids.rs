//! Dense ids, each an index into one array.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    )*};
}

ids! {
    /// A virtual register.
    Reg "%";
    /// An instruction.
    Inst "inst";
    /// A basic block.
    Block "bb";
    /// A description of the memory that an instruction reads or writes.
    Access "access";
    /// The place in the input that an instruction came from.
    OriginId "origin";
    /// An object in the stack frame.
    FrameIndex "frame";
    /// A reference to a global.
    Symbol "symbol";
    /// A piece of the input that is carried through without being interpreted.
    Text "text";
    /// A rule, among those of one selector.
    RuleId "rule";
}
