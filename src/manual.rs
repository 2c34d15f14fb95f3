//! The pages that hold Rust code, so that it is compiled and run as doctests.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md"
    dsl "docs/dsl.md"
    library "docs/library.md"
    checking "docs/checking.md"
    testing_rules "docs/testing-rules.md"
}
