//! The workspace's folders show its layers, each published crate stands on its own, and no two
//! modules import each other.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use serde_json::Value;
use walkdir::WalkDir;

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
            // Tests anywhere may use the generators of programs, and doc-tests what a user has.
            let is_for_tests =
                dependency["name"] == "laminir-programs" || dependency["name"] == "laminir";
            if dependency["kind"] == "dev" && is_for_tests {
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

/// The module that a file defines, from the root of its crate.
fn module_of(file: &Path, sources: &Path) -> Vec<String> {
    let relative = file.strip_prefix(sources).unwrap().with_extension("");
    let names = relative
        .iter()
        .map(|name| name.to_string_lossy().into_owned());
    names
        .filter(|name| !["lib", "main", "mod"].contains(&name.as_str()))
        .collect()
}

/// The paths that `use a::{b, c::d}` names, as `a::b` and `a::c::d`.
fn paths_of(import: &str) -> Vec<String> {
    let Some((prefix, list)) = import.split_once('{') else {
        return vec![import.to_owned()];
    };
    let items = list.split([',', '{', '}']).map(str::trim);
    items.map(|item| format!("{prefix}{item}")).collect()
}

/// What each `use crate::a::b` and `use super::a` in `text` leads through.
fn imports(text: &str, module: &[String]) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    // Indented imports are those of inline modules, such as tests.
    for statement in text.split("\nuse ").skip(1) {
        let import = statement.split(';').next().unwrap();
        if !import.starts_with("crate::") && !import.starts_with("super::") {
            continue;
        }
        for path in paths_of(import) {
            let mut target = module.to_vec();
            for name in path.split("::") {
                match name {
                    "crate" => target.clear(),
                    "super" => _ = target.pop(),
                    _ => target.push(name.to_owned()),
                }
            }
            found.push(target);
        }
    }
    found
}

/// Names that a parent re-exports do not count: a crate's root is its shared vocabulary.
#[test]
fn sibling_modules_do_not_import_each_other_in_a_cycle() {
    let mut graph = DiGraph::<String, ()>::new();
    let mut nodes = HashMap::new();
    for package in packages() {
        let sources = folder(&package).join("src");
        for entry in WalkDir::new(&sources) {
            let file = entry.unwrap().into_path();
            if file.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let module = module_of(&file, &sources);
            for target in imports(&std::fs::read_to_string(&file).unwrap(), &module) {
                let Some(fork) = module.iter().zip(&target).position(|(a, b)| a != b) else {
                    continue;
                };
                let [from, to] = [&module, &target].map(|path| {
                    let name = format!("{}: {}", package["name"], path[..=fork].join("::"));
                    *nodes
                        .entry(name.clone())
                        .or_insert_with(|| graph.add_node(name))
                });
                graph.add_edge(from, to, ());
            }
        }
    }

    assert!(graph.edge_count() > 100, "the imports were not found");
    let components = tarjan_scc(&graph).into_iter();
    let cycles: Vec<Vec<&String>> = components
        .filter(|component| component.len() > 1)
        .map(|component| component.iter().map(|&node| &graph[node]).collect())
        .collect();
    assert!(cycles.is_empty(), "{cycles:#?}");
}
