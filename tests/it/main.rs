//! End-to-end tests, a module for each topic.

mod checking;
mod encodings;
mod piglit;
mod random;
mod wave;
