//! Writes the kernels of `programs/kernels.txt` as programs whose `@bench` prints checksums and a
//! time.

use anyhow::{Context, Result};

const KERNELS: &str = include_str!("programs/kernels.txt");

/// Each kernel's name and program.
pub(super) fn all() -> Result<Vec<(String, String)>> {
    let program = |text: &str| {
        Writer::program(text).with_context(|| format!("this kernel is malformed:\n{text}"))
    };
    KERNELS.split("\n\n").skip(1).map(program).collect()
}

struct Writer<'a> {
    element: &'a str,
    is_flat: bool,
    sizes: Vec<(&'a str, &'a str)>,
    arrays: Vec<(&'a str, Vec<&'a str>)>,
    counters: Vec<&'a str>,
    lines: Vec<String>,
}

impl<'a> Writer<'a> {
    fn program(text: &'a str) -> Option<(String, String)> {
        let [head, arrays, code] = text.lines().collect::<Vec<_>>()[..] else {
            return None;
        };
        let head: Vec<&str> = head.split(' ').collect();
        let array = |text: &'a str| {
            text.split_once(':')
                .map(|(name, shape)| (name, shape.split(',').collect()))
        };
        let mut this = Self {
            element: head.get(1)?,
            is_flat: head.contains(&"flat"),
            sizes: head
                .iter()
                .filter_map(|word| word.split_once('='))
                .collect(),
            arrays: arrays.split(' ').map(array).collect::<Option<_>>()?,
            counters: Vec::new(),
            lines: Vec::new(),
        };
        let arrays = this
            .arrays
            .iter()
            .map(|(name, shape)| (format!("%{name}"), this.memref(shape)));
        let (names, types): (Vec<_>, Vec<_>) = arrays
            .chain(
                this.sizes
                    .iter()
                    .map(|size| (format!("%{}", size.0), "index".into())),
            )
            .unzip();
        let parameters: Vec<_> = names
            .iter()
            .zip(&types)
            .map(|(name, ty)| format!("{name}: {ty}"))
            .collect();
        this.lines.push(format!(
            "func.func private @rtclock() -> f64\nfunc.func @kernel({}) {{",
            parameters.join(", ")
        ));
        code.split("; ")
            .try_for_each(|statement| this.statement(statement))?;
        this.lines.push("return\n}\nfunc.func @bench() {".into());
        this.bench(&format!(
            "func.call @kernel({}) : ({}) -> ()",
            names.join(", "),
            types.join(", ")
        ));
        Some((head[0].into(), this.lines.join("\n")))
    }

    fn define(&mut self, op: String) -> String {
        let name = format!("%{}", self.lines.len());
        self.lines.push(format!("{name} = {op}"));
        name
    }

    /// `expression`, of the counters and the sizes, as a map with its operands.
    fn applied(&self, expression: &str) -> String {
        let sizes: Vec<&str> = self.sizes.iter().map(|size| size.0).collect();
        let values = |names: &[&str]| {
            names
                .iter()
                .map(|name| format!("%{name}"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let dims = self.counters.join(", ");
        let symbols = sizes.join(", ");
        let expression = expression.replace('-', " - ");
        format!(
            "affine_map<({dims})[{symbols}] -> ({expression})>({})[{}]",
            values(&self.counters),
            values(&sizes)
        )
    }

    fn memref(&self, shape: &[&str]) -> String {
        format!(
            "memref<{}{}>",
            "?x".repeat(if self.is_flat { 1 } else { shape.len() }),
            self.element
        )
    }

    fn indices(&mut self, expressions: &[String]) -> String {
        let index =
            |expression: &String| self.define(format!("affine.apply {}", self.applied(expression)));
        expressions.iter().map(index).collect::<Vec<_>>().join(", ")
    }

    fn place(&mut self, text: &str) -> Option<String> {
        let (name, subscripts) = text.strip_suffix(']')?.split_once('[')?;
        let shape = self.arrays.iter().find(|array| array.0 == name)?.1.clone();
        let flat = subscripts
            .split(',')
            .zip(&shape)
            .fold("0".into(), |outer: String, (subscript, size)| {
                format!("({outer}) * ({size}) + {subscript}")
            });
        let subscripts = if self.is_flat {
            vec![flat]
        } else {
            subscripts.split(',').map(String::from).collect()
        };
        Some(format!(
            "%{name}[{}] : {}",
            self.indices(&subscripts),
            self.memref(&shape)
        ))
    }

    fn statement(&mut self, text: &'a str) -> Option<()> {
        let line = match text.split(' ').collect::<Vec<_>>()[..] {
            ["for", counter, lower, upper] => {
                let line = format!(
                    "affine.for %{counter} = {} to {} {{",
                    self.applied(lower),
                    self.applied(upper)
                );
                self.counters.push(counter);
                line
            }
            ["end"] => self.counters.pop().map(|_| "}".into())?,
            [target, "=", ref words @ ..] => {
                format!(
                    "affine.store {}, {}",
                    self.value(words)?,
                    self.place(target)?
                )
            }
            _ => return None,
        };
        self.lines.push(line);
        Some(())
    }

    fn value(&mut self, words: &[&str]) -> Option<String> {
        let mut stack = Vec::new();
        for &word in words {
            let op = match [("+", "addf"), ("-", "subf"), ("*", "mulf"), ("/", "divf")]
                .iter()
                .find(|op| op.0 == word)
            {
                Some((_, name)) => {
                    format!(
                        "arith.{name} {1}, {0} : {2}",
                        stack.pop()?,
                        stack.pop()?,
                        self.element
                    )
                }
                None if word.contains('[') => format!("affine.load {}", self.place(word)?),
                None => format!("arith.constant {word} : {}", self.element),
            };
            stack.push(self.define(op));
        }
        stack.pop()
    }

    /// Generates `body` for each element of an array, given its place and a number that tells it
    /// from its neighbours.
    fn each_element(
        &mut self,
        name: &str,
        shape: &[&str],
        body: impl FnOnce(&str, &str) -> String,
    ) {
        let counters = &["e0", "e1", "e2", "e3"][..shape.len()];
        for (counter, size) in counters.iter().zip(shape) {
            self.lines.push(format!(
                "affine.for %{counter} = 0 to {} {{",
                self.applied(size)
            ));
            self.counters.push(counter);
        }
        let place = self
            .place(&format!("{name}[{}]", counters.join(",")))
            .expect("the array is known");
        let key = self.indices(&[format!("({} * 37) mod 101", counters.join(" * 7 + "))]);
        self.lines
            .push(body(&place, &key) + &"}".repeat(shape.len()));
        self.counters.clear();
    }

    /// The sizes depend on the clock, though not in value, so that no compiler specializes the
    /// kernel for them.
    fn bench(&mut self, call: &str) {
        let element = self.element;
        let bits = self.element.replace('f', "i");
        self.lines.push(format!(
            "%now = func.call @rtclock() : () -> f64  %never = arith.cmpf uno, %now, %now : f64
             %zero = arith.index_castui %never : i1 to index  %scale = arith.constant 0.01 : {element}
             %hash = memref.alloca() : memref<{bits}>  %odd = arith.constant 31 : {bits}
             affine.store %odd, %hash[] : memref<{bits}>"
        ));
        for (name, value) in self.sizes.clone() {
            let constant = self.define(format!("arith.constant {value} : index"));
            self.lines
                .push(format!("%{name} = arith.addi {constant}, %zero : index"));
        }
        for (name, shape) in self.arrays.clone() {
            let sizes: Vec<String> = shape.iter().map(|size| format!("({size})")).collect();
            let sizes = self.indices(&if self.is_flat {
                vec![sizes.join(" * ")]
            } else {
                sizes
            });
            self.lines.push(format!(
                "%{name} = memref.alloc({sizes}) : {}",
                self.memref(&shape)
            ));
            self.each_element(name, &shape, |place, key| format!(
                "%whole = arith.index_cast {key} : index to i32  %real = arith.sitofp %whole : i32 to {element}
                 %small = arith.mulf %real, %scale : {element}  affine.store %small, {place}"
            ));
        }
        self.lines.push(format!(
            "%before = func.call @rtclock() : () -> f64\n{call}\n%after = func.call @rtclock() : () -> f64"
        ));
        for (name, shape) in self.arrays.clone() {
            self.each_element(name, &shape, |place, _| {
                format!(
                    "%real = affine.load {place}  %bits = arith.bitcast %real : {element} to {bits}
                 %old = affine.load %hash[] : memref<{bits}>  %scaled = arith.muli %old, %odd : {bits}
                 %new = arith.addi %scaled, %bits : {bits}  affine.store %new, %hash[] : memref<{bits}>"
                )
            });
        }
        self.lines.push(format!(
            "%all = affine.load %hash[] : memref<{bits}>  vector.print %all : {bits}
             %time = arith.subf %after, %before : f64  vector.print %time : f64  return }}"
        ));
    }
}
