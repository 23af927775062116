//! The ops of every dialect, as the templates of `snippets.txt`, which explains their syntax.

use std::sync::LazyLock;

use super::Generator;

/// The types that a mixed program has, besides integers.
pub const TYPES: [&str; 5] = [
    "f32",
    "f64",
    "!string.str",
    "vector<4xi32>",
    "memref<4xi64>",
];

pub const PRELUDE: &str = "memref.global \"private\" @shared : memref<4xi64> = dense<[1, -2, 3, 4]>
    memref.global \"private\" constant @table : memref<4xi8> = dense<[7, 0, -128, 9]>
    func.func private @twice(%x: i64) -> i64 { %y = arith.addi %x, %x : i64  return %y : i64 }
    func.func private @shown(%x: i64) -> i64 { vector.print %x : i64  return %x : i64 }\n";

struct Snippet {
    role: &'static str,
    ty: &'static str,
    text: &'static str,
}

static SNIPPETS: LazyLock<Vec<Snippet>> = LazyLock::new(|| {
    let read = |entry: &'static str| {
        let (head, text) = entry.split_once('\n')?;
        let (role, ty) = head.split_once(' ').unwrap_or((head, ""));
        Some(Snippet { role, ty, text })
    };
    include_str!("snippets.txt")
        .split("\n== ")
        .skip(1)
        .filter_map(read)
        .collect()
});

impl Generator {
    /// A value that depends on no other of its type.
    pub(super) fn leaf(&mut self, ty: &str) -> String {
        self.expand(0, |it| it.role == "leaf" && it.ty == ty).0
    }

    pub(super) fn print(&mut self, ty: &str) {
        self.expand(0, |it| it.role == "print" && it.ty == ty);
    }

    pub(super) fn snippet(&mut self, depth: u32) {
        let (result, ty) = self.expand(depth, |it| {
            it.role == "op" && (depth > 0 || !it.text.contains("$body"))
        });
        if !ty.is_empty() {
            self.values.push((result, ty));
        }
    }

    /// Writes one of the snippets that are `wanted`, and returns its result and the type of that.
    fn expand(&mut self, depth: u32, wanted: impl Fn(&Snippet) -> bool) -> (String, &'static str) {
        let snippet = self.pick(&SNIPPETS.iter().filter(|it| wanted(it)).collect::<Vec<_>>());
        let prefix = self.name();
        // Operands are defined before the whole snippet, so that they reach all of its regions.
        let mut text = String::new();
        let mut rest = snippet.text;
        while let Some((before, after)) = rest.split_once("${") {
            let (hole, after) = after.split_once('}').expect("a hole is closed");
            text += before;
            text += &match hole {
                "small" => self.small("index"),
                "i1" => self.condition(),
                _ if hole.contains('|') => {
                    self.pick(&hole.split('|').collect::<Vec<_>>()).to_owned()
                }
                _ => self.value(hole),
            };
            rest = after;
        }
        let text = (text + rest)
            .replace("%.", &format!("{prefix}."))
            .replace("^.", &format!("^{}.", &prefix[1..]));
        for (index, part) in text.split("$body").enumerate() {
            if index > 0 {
                self.scoped(depth - 1, &[], &[]);
            }
            emit!(self, "{part}");
        }
        (format!("{prefix}.r"), snippet.ty)
    }
}
