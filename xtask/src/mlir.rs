//! Finding and installing MLIR 22.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

const PACKAGES: &str = "mlir-22-tools libmlir-22-dev llvm-22-dev llvm-22-tools libpolly-22-dev libclang-22-dev \
    clang-22 libzstd-dev";
/// One file of each package that the build needs, below the prefix.
const NEEDED: [&str; 5] = [
    "include/mlir-c/IR.h",
    "lib/libMLIRCAPIIR.a",
    "include/llvm-c/Core.h",
    "include/clang-c",
    "bin/clang",
];

/// Where MLIR 22 is installed.
pub struct Mlir(PathBuf);

impl Mlir {
    /// The first complete installation, unless `LAMINIR_MLIR` is `off`.
    pub fn find() -> Option<Self> {
        if env::var_os("LAMINIR_MLIR").is_some_and(|it| it == "off") {
            return None;
        }
        let usual = [
            "/usr/lib/llvm-22",
            "/opt/homebrew/opt/llvm@22",
            "/usr/local/opt/llvm@22",
        ]
        .map(PathBuf::from);
        let prefixes = env::var_os("MLIR_SYS_220_PREFIX")
            .map(PathBuf::from)
            .into_iter()
            .chain(usual);
        let configs = prefixes.map(|prefix| prefix.join("bin/llvm-config"));
        configs
            .chain(["llvm-config-22", "llvm-config"].map(PathBuf::from))
            .find_map(|config| {
                ask(&config, "--version").filter(|version| version.starts_with("22."))?;
                let prefix = PathBuf::from(ask(&config, "--prefix")?);
                NEEDED
                    .iter()
                    .all(|file| prefix.join(file).exists())
                    .then_some(Self(prefix))
            })
    }

    /// As [`find`](Self::find), but tells the user what happens `otherwise`.
    pub fn find_or_note(otherwise: &str) -> Option<Self> {
        let found = Self::find();
        if found.is_none() {
            eprintln!("note: without MLIR 22, {otherwise}; `cargo xtask setup` installs it");
        }
        found
    }

    /// The C compiler of the same LLVM.
    pub fn clang(&self) -> PathBuf {
        self.0.join("bin/clang")
    }

    /// Sets `cargo` up as the manual tells a user outside the checkout to, and in no other way.
    pub fn put_on_path<'a>(&self, cargo: &'a mut Command) -> Result<&'a mut Command> {
        let old = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(
            [self.0.join("bin")]
                .into_iter()
                .chain(env::split_paths(&old)),
        )?;
        for set_by_checkout in [
            "MLIR_SYS_220_PREFIX",
            "TABLEGEN_220_PREFIX",
            "LIBCLANG_PATH",
        ] {
            cargo.env_remove(set_by_checkout);
        }
        Ok(cargo.env("PATH", path))
    }

    /// Tells the build scripts below `cargo` where it is.
    pub fn configure<'a>(&self, cargo: &'a mut Command) -> &'a mut Command {
        cargo
            .env("MLIR_SYS_220_PREFIX", &self.0)
            .env("TABLEGEN_220_PREFIX", &self.0)
            .env("LAMINIR_MLIR_OPT", self.0.join("bin/mlir-opt"))
            .env("LAMINIR_FILECHECK", self.0.join("bin/FileCheck"))
            .env("LIBCLANG_PATH", self.0.join("lib"))
    }
}

fn ask(program: impl AsRef<Path>, argument: &str) -> Option<String> {
    let output = Command::new(program.as_ref())
        .arg(argument)
        .output()
        .ok()
        .filter(|it| it.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Installs MLIR with `apt-get` unless it is there, or else says what to install.
pub fn setup() -> Result<()> {
    ensure!(
        env::var_os("LAMINIR_MLIR").is_none_or(|it| it != "off"),
        "LAMINIR_MLIR=off hides any MLIR"
    );
    if Mlir::find().is_none() {
        install().with_context(|| {
            format!(
                "MLIR 22 is missing. On Debian or Ubuntu, install these packages (apt.llvm.org has them for \
                 older releases):\n    {PACKAGES}\nElsewhere, install LLVM 22 with MLIR, clang and their \
                 headers, and set MLIR_SYS_220_PREFIX to its `llvm-config --prefix`.\nThe attempt to install it failed"
            )
        })?;
    }
    let Some(Mlir(prefix)) = Mlir::find() else {
        bail!("the packages are installed, but lack one of {NEEDED:?}")
    };
    println!("MLIR 22 is in {}", prefix.display());
    Ok(())
}

fn install() -> Result<()> {
    ensure!(ask("apt-get", "--version").is_some(), "there is no apt-get");
    let sudo = if ask("id", "-u").is_some_and(|user| user == "0") {
        ""
    } else {
        "sudo "
    };
    for arguments in [
        "update",
        &format!("install --yes --no-install-recommends {PACKAGES}"),
    ] {
        let line = format!("{sudo}env DEBIAN_FRONTEND=noninteractive apt-get --quiet {arguments}");
        eprintln!("{line}");
        let words: Vec<&str> = line.split(' ').collect();
        let status = Command::new(words[0])
            .args(&words[1..])
            .stdin(Stdio::null())
            .status();
        ensure!(
            status
                .with_context(|| format!("cannot start {}", words[0]))?
                .success(),
            "apt-get failed"
        );
    }
    Ok(())
}
