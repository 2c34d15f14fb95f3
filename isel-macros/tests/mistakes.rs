//! A mistake in a rule is a compile error on the token at fault.
//!
//! `TRYBUILD=overwrite cargo test -p isel-macros` renews the expected messages.

#[test]
fn each_mistake_is_reported_on_its_token() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
