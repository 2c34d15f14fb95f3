//! The operations that meanings are written in.
