mod print;

pub use print::{Print, Printable, Punctuation};
