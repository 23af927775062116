//! The workspace's folders show its layers, and each published crate stands on its own.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// From the bottom up. A crate may depend on its own layer, and on those before it.
const LAYERS: [&str; 12] = [
    "crates/support",
    "crates/framework",
    "dialects",
    "crates/transforms",
    "crates/backends",
    "crates/driver",
    "crates/testing",
    "crates/laminir",
    "tools",
    "tests",
    "docs",
    "xtask",
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn packages() -> Vec<Value> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(root())
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    metadata["packages"].as_array().unwrap().clone()
}

fn folder(package: &Value) -> &Path {
    Path::new(package["manifest_path"].as_str().unwrap())
        .parent()
        .unwrap()
}

fn layer(folder: &Path) -> usize {
    let found = LAYERS
        .iter()
        .position(|layer| folder.starts_with(root().join(layer)));
    found.unwrap_or_else(|| panic!("{} is in no layer", folder.display()))
}

#[test]
fn no_crate_depends_on_a_higher_layer() {
    let mut edges = 0;
    for package in packages() {
        for dependency in package["dependencies"].as_array().unwrap() {
            let Some(path) = dependency["path"].as_str() else {
                continue;
            };
            // Tests anywhere may use the generators of programs.
            if dependency["kind"] == "dev" && dependency["name"] == "laminir-programs" {
                continue;
            }
            assert!(
                layer(Path::new(path)) <= layer(folder(&package)),
                "{} must not depend on {}",
                package["name"],
                dependency["name"],
            );
            edges += 1;
        }
    }
    assert!(
        edges > LAYERS.len(),
        "the workspace's dependencies were not found"
    );
}

#[test]
fn published_crates_have_a_readme_and_the_licences() {
    for package in packages()
        .iter()
        .filter(|package| package["publish"].is_null())
    {
        for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
            assert!(
                folder(package).join(file).is_file(),
                "{} has no {file}",
                package["name"]
            );
        }
    }
}
