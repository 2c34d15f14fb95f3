//! The types of LLVM IR, laid out with natural alignment.

use crate::mir::AddressSpace;

/// A number or a pointer, with its size in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// An integer of the IR, which is shown with a sign.
    Signed(u32),
    /// An integer that is shown without one.
    Unsigned(u32),
    /// An IEEE float.
    Float(u32),
    /// A pointer.
    Pointer(AddressSpace, u32),
}

impl Scalar {
    /// Its size.
    pub fn bits(self) -> u32 {
        let (Self::Signed(bits)
        | Self::Unsigned(bits)
        | Self::Float(bits)
        | Self::Pointer(_, bits)) = self;
        bits
    }

    /// The room that it takes in memory.
    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8).next_power_of_two().into()
    }
}

/// A type. `void` is a structure without fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IrType {
    /// One number or pointer.
    Scalar(Scalar),
    /// `<count x element>`
    Vector(u32, Scalar),
    /// `[count x element]`
    Array(u32, Box<IrType>),
    /// `{ fields }`
    Structure {
        /// Each field, after its offset.
        fields: Vec<(u64, IrType)>,
        /// The size, with padding.
        bytes: u64,
        /// The alignment.
        align: u64,
    },
}

impl IrType {
    pub(super) fn structure(types: Vec<Self>, is_packed: bool) -> Self {
        let (mut end, mut align) = (0_u64, 1);
        let place = |field: Self| {
            let own = if is_packed { 1 } else { field.align() };
            let offset = end.next_multiple_of(own);
            (end, align) = (offset + field.bytes(), align.max(own));
            (offset, field)
        };
        let fields = types.into_iter().map(place).collect();
        Self::Structure { fields, bytes: end.next_multiple_of(align), align }
    }

    /// The room that it takes in memory.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Scalar(scalar) => scalar.bytes(),
            Self::Vector(count, element) => {
                (u64::from(*count) * element.bytes()).next_power_of_two()
            }
            Self::Array(count, element) => u64::from(*count) * element.bytes(),
            Self::Structure { bytes, .. } => *bytes,
        }
    }

    /// Its alignment in bytes.
    pub fn align(&self) -> u64 {
        match self {
            Self::Scalar(scalar) => scalar.bytes().min(8),
            Self::Vector(..) => self.bytes(),
            Self::Array(_, element) => element.align(),
            Self::Structure { align, .. } => *align,
        }
    }

    /// Its scalars and vectors in order, each as an offset, a count and an element.
    pub fn pieces(&self) -> Vec<(u64, u32, Scalar)> {
        let at = |base: u64, ty: &Self| {
            ty.pieces()
                .into_iter()
                .map(move |(offset, count, element)| (base + offset, count, element))
        };
        match self {
            _ if self.bytes() == 0 => Vec::new(),
            Self::Scalar(scalar) => vec![(0, 1, *scalar)],
            Self::Vector(count, element) => vec![(0, *count, *element)],
            Self::Array(count, element) => (0..u64::from(*count))
                .flat_map(|index| at(index * element.bytes(), element))
                .collect(),
            Self::Structure { fields, .. } => {
                fields.iter().flat_map(|(offset, field)| at(*offset, field)).collect()
            }
        }
    }

    /// Its scalars in order, each after its offset.
    pub fn scalars(&self) -> impl Iterator<Item = (u64, Scalar)> + use<> {
        self.pieces().into_iter().flat_map(|(offset, count, element)| {
            (0..u64::from(count)).map(move |index| (offset + index * element.bytes(), element))
        })
    }
}
