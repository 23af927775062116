//! `--apply-rules=file=FILE`. With the pattern at the top of this crate's documentation in `FILE`:
//!
//! ```mlir
//! %copy = "my.copy"(%x) : (i32) -> i32        ==>        return %x : i32
//! return %copy : i32
//! ```

use std::fs::File;
use std::io::Read;

use laminir::*;

/// One byte more than a context holds, so that a longer file is refused and not cut short.
const MAX_BYTES_READ: u64 = 1 << 31;

/// Applies the `pdl.pattern`s of a file, folds ops and removes dead code, until nothing changes.
pub struct ApplyRules {
    file: String,
    driver: Greedy,
}

impl Default for ApplyRules {
    fn default() -> Self {
        let mut driver = Greedy::new(Patterns::default());
        // Where two patterns overlap, this order gives what MLIR's interpreter of PDL does.
        driver.top_down = false;
        Self {
            file: String::new(),
            driver,
        }
    }
}

impl Pass for ApplyRules {
    const NAME: &str = "apply-rules";
    const SUMMARY: &str = "Apply the PDL patterns of a file until nothing changes";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add("file", "The file that holds the patterns", &mut self.file);
        options.add(
            "fold",
            "Fold ops and merge constants too",
            &mut self.driver.fold,
        );
        options.add(
            "top-down",
            "Sweep from the first op to the last",
            &mut self.driver.top_down,
        );
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        if self.file.is_empty() {
            return Err("the option 'file' must name a file of PDL patterns".to_owned());
        }
        Ok(())
    }

    fn load(&mut self, context: &Context) -> Result {
        let mut driver = Greedy::new(load(context, &self.file)?);
        driver.fold = self.driver.fold;
        driver.top_down = self.driver.top_down;
        self.driver = driver;
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&self.driver)
    }
}

/// The patterns of the text file at `path`.
pub fn load(context: &Context, path: &str) -> Result<Patterns> {
    let module = context.parse(path, read(path)?)?;
    context.run(|| crate::import(&module))
}

fn read(path: &str) -> Result<String> {
    let error = |cause: String| {
        Diagnostic::error(
            Location::UNKNOWN,
            format_args!("cannot read {path}: {cause}"),
        )
    };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES_READ).read_to_end(&mut bytes))
        .map_err(|cause| error(cause.to_string()))?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(error(format!("it is not valid {}", encoding.name())));
    }
    Ok(text.into_owned())
}
