//! The name of a new dialect.

use anyhow::{Result, ensure};

/// What cannot name a crate that has a library, a program and these dependencies.
const RESERVED: &str = "abstract alloc as async await become box break build const continue core crate deps do dyn else \
    enum examples extern false final fn for gen if impl in incremental ir laminir let loop macro match mod move mut \
    override priv proc_macro pub ref return self static std struct super test trait true try type typeof unsafe unsized \
    use virtual where while yield";

pub struct DialectName(pub String);

impl DialectName {
    pub fn new(name: &str) -> Result<Self> {
        let is_plain = name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_');
        ensure!(
            is_plain && name.starts_with(|first: char| first.is_ascii_lowercase()),
            "'{name}' cannot name a dialect: use a lower-case letter, and then also digits and '_'"
        );
        ensure!(
            RESERVED.split(' ').all(|word| word != name),
            "'{name}' cannot name a crate"
        );
        Ok(Self(name.to_owned()))
    }

    /// The templates are the working dialect `sample`.
    pub fn fill(&self, template: &str) -> String {
        let words = self.0.split('_').filter(|word| !word.is_empty());
        let camel: String = words
            .map(|word| word[..1].to_uppercase() + &word[1..])
            .collect();
        template
            .replace("sample", &self.0)
            .replace("SampleDialect", &format!("{camel}Dialect"))
    }
}
