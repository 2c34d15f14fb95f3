//! End-to-end tests, a module for each topic.

mod builder;
mod checking;
mod command;
mod compile;
mod encodings;
mod explain;
mod input;
mod manual;
mod piglit;
mod random;
mod wave;
