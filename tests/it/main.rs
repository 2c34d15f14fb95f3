//! End-to-end tests, a module for each topic.

mod builder;
mod cases;
mod checking;
mod command;
mod compile;
mod corpus;
mod encodings;
mod explain;
mod input;
mod machine;
mod manual;
mod piglit;
mod programs;
mod random;
mod shipped_faults;
mod sweep;
