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
mod manual;
mod piglit;
mod random;
mod shipped_faults;
mod wave;
