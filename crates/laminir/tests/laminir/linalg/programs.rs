//! Random programs of linalg ops. Each has a function `@kernel`, whose types hide some sizes, and a
//! `@main` that calls it and prints the bits of what it computes.

use std::cmp::Ordering;
use std::fmt::Write;

use fastrand::Rng;

/// A tensor or memref of the kernel.
#[derive(Clone)]
struct Array {
    name: String,
    shape: Vec<usize>,
    ty: String,
}

struct Program {
    rng: Rng,
    /// `tensor` or `memref`.
    container: &'static str,
    element: &'static str,
    arguments: Vec<Array>,
    kernel: String,
    names: usize,
}

fn join<T>(items: impl IntoIterator<Item = T>, spell: impl FnMut(T) -> String) -> String {
    items.into_iter().map(spell).collect::<Vec<_>>().join(", ")
}

/// `%a, %b : type, type`
fn operands(arrays: &[Array]) -> String {
    format!(
        "{} : {}",
        join(arrays, |it| it.name.clone()),
        join(arrays, |it| it.ty.clone())
    )
}

/// A chain of `linalg.generic` ops. The same seed computes the same on tensors and on memrefs.
pub fn structured(seed: u64, on_tensors: bool) -> String {
    let mut program = Program::new(seed, if on_tensors { "tensor" } else { "memref" });
    let mut results = program.generic(None);
    for _ in 0..program.rng.usize(..3) {
        let earlier = results
            .pop()
            .map(|earlier| program.perhaps_reshaped(earlier));
        results.retain(|_| program.rng.bool());
        results.extend(program.generic(earlier));
    }
    program.finish(&results)
}

/// A softmax, a packing of that, and an unpacking to other sizes.
pub fn unstructured(seed: u64) -> String {
    let mut program = Program::new(seed, "tensor");
    program.element = "f32";
    let rank = program.rng.usize(1..4);
    let shape: Vec<usize> = (0..rank).map(|_| program.rng.usize(1..7)).collect();
    let [input, init] = [(); 2].map(|()| program.argument(&shape));
    let dimension = program.rng.usize(..rank);
    let [ins, outs] = [&input, &init].map(|it| operands(std::slice::from_ref(it)));
    let soft = program.define(
        &init,
        format!(
            "linalg.softmax dimension({dimension}) ins({ins}) outs({outs}) -> {}",
            init.ty
        ),
    );

    let outer = program.shuffled(0..rank);
    let mut tiled = program.shuffled(0..rank);
    tiled.truncate(program.rng.usize(..=rank));
    let mut tile_of = vec![1; rank];
    let mut tiles = Vec::new();
    let mut packed_type = Vec::new();
    for &dimension in &tiled {
        let size = program.rng.usize(1..4);
        tile_of[dimension] = size;
        let is_static = program.rng.u8(..4) > 0;
        writeln!(
            program.kernel,
            "%tile{dimension} = arith.constant {size} : index"
        )
        .unwrap();
        tiles.push(if is_static {
            size.to_string()
        } else {
            format!("%tile{dimension}")
        });
        packed_type.push(!is_static);
    }
    let counts = outer.iter().map(|&it| shape[it].div_ceil(tile_of[it]));
    let packed_shape: Vec<usize> = counts.chain(tiled.iter().map(|&it| tile_of[it])).collect();
    let is_hidden: Vec<bool> = (0..rank)
        .map(|_| program.rng.bool())
        .chain(packed_type)
        .collect();
    let room = program.argument_hiding(&packed_shape, &is_hidden);
    let layout = format!(
        "outer_dims_perm = {outer:?} inner_dims_pos = {tiled:?} inner_tiles = [{}]",
        tiles.join(", ")
    );

    let is_full = (0..rank).all(|it| shape[it].is_multiple_of(tile_of[it]));
    let padding = if is_full {
        ""
    } else {
        "padding_value(%weight : f32)"
    };
    let packed = program.define(
        &room,
        format!(
            "linalg.pack {} {padding} {layout} into {} : {} -> {}",
            soft.name, room.name, soft.ty, room.ty
        ),
    );
    let other_size =
        |it: usize| shape[it].next_multiple_of(tile_of[it]) - program.rng.usize(..tile_of[it]);
    let other_shape: Vec<usize> = (0..rank).map(other_size).collect();
    let room = program.argument(&other_shape);
    let plain = program.define(
        &room,
        format!(
            "linalg.unpack {} {layout} into {} : {} -> {}",
            packed.name, room.name, packed.ty, room.ty
        ),
    );
    let results = if program.rng.bool() {
        vec![plain]
    } else {
        vec![packed, plain]
    };
    program.finish(&results)
}

impl Program {
    fn new(seed: u64, container: &'static str) -> Self {
        let mut rng = Rng::with_seed(seed);
        let element = if rng.u8(..3) == 0 { "i32" } else { "f32" };
        Self {
            rng,
            container,
            element,
            arguments: Vec::new(),
            kernel: String::new(),
            names: 0,
        }
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn shuffled(&mut self, items: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut items: Vec<usize> = items.into_iter().collect();
        self.rng.shuffle(&mut items);
        items
    }

    fn type_of(&self, container: &str, shape: &[usize], is_hidden: &[bool]) -> String {
        let size = |(at, size): (usize, &usize)| {
            if is_hidden.get(at) == Some(&true) {
                "?x".into()
            } else {
                format!("{size}x")
            }
        };
        format!(
            "{container}<{}{}>",
            shape.iter().enumerate().map(size).collect::<String>(),
            self.element
        )
    }

    fn argument(&mut self, shape: &[usize]) -> Array {
        let is_hidden: Vec<bool> = shape.iter().map(|_| self.rng.u8(..4) == 0).collect();
        self.argument_hiding(shape, &is_hidden)
    }

    fn argument_hiding(&mut self, shape: &[usize], is_hidden: &[bool]) -> Array {
        let array = Array {
            name: self.fresh(),
            shape: shape.to_vec(),
            ty: self.type_of(self.container, shape, is_hidden),
        };
        self.arguments.push(array.clone());
        array
    }

    /// Adds an op whose result is like `init`.
    fn define(&mut self, init: &Array, op: String) -> Array {
        let name = self.fresh();
        writeln!(self.kernel, "{name} = {op}").unwrap();
        Array {
            name,
            ..init.clone()
        }
    }

    /// Adds an op that writes to `inits`, and returns what holds the outcome.
    fn write(&mut self, inits: &[Array], op: String) -> Vec<Array> {
        if self.container == "memref" {
            self.names += inits.len();
            writeln!(self.kernel, "{op}").unwrap();
            return inits.to_vec();
        }
        let results: Vec<Array> = inits
            .iter()
            .map(|init| Array {
                name: self.fresh(),
                ..init.clone()
            })
            .collect();
        let [names, types] = [
            join(&results, |it| it.name.clone()),
            join(inits, |it| it.ty.clone()),
        ];
        writeln!(self.kernel, "{names} = {op} -> ({types})").unwrap();
        results
    }

    /// Sometimes merges two static dimensions of `array`, or splits one.
    fn perhaps_reshaped(&mut self, array: Array) -> Array {
        let rank = array.shape.len();
        if rank == 0 || array.ty.contains('?') || self.rng.bool() {
            return array;
        }
        let at = self.rng.usize(..rank);
        let mut shape = array.shape.clone();
        let merges = at + 1 < rank && self.rng.bool();
        if merges {
            shape[at] *= shape.remove(at + 1);
        } else {
            let factor = if shape[at].is_multiple_of(2) { 2 } else { 1 };
            shape[at] /= factor;
            shape.insert(at, factor);
        }
        let group = |it: usize| match it.cmp(&at) {
            Ordering::Less => vec![it],
            Ordering::Equal => vec![it, it + 1],
            Ordering::Greater => vec![it + 1],
        };
        let groups: Vec<_> = (0..rank.min(shape.len())).map(group).collect();
        let Array { name, ty: from, .. } = &array;
        let op = if merges {
            format!("collapse_shape {name} {groups:?}")
        } else {
            format!("expand_shape {name} {groups:?} output_shape {shape:?}")
        };
        let ty = self.type_of(self.container, &shape, &[]);
        let op = format!("{}.{op} : {from} into {ty}", self.container);
        self.define(&Array { shape, ty, ..array }, op)
    }

    /// A subscript over loops of these sizes, and a size of dimension that it fits.
    fn subscript(&mut self, sizes: &[usize]) -> (String, usize) {
        let [i, j] = [(); 2].map(|()| self.rng.usize(..sizes.len()));
        let [stride, dilation, shift] = [1..3, 1..3, 0..2].map(|range| self.rng.usize(range));
        let last = |it: usize| sizes[it].saturating_sub(1);
        match self.rng.u8(..10) {
            0..3 if i != j => {
                let size = last(i) * stride + last(j) * dilation + shift + 1;
                (
                    format!("d{i} * {stride} + d{j} * {dilation} + {shift}"),
                    size + self.rng.usize(..2),
                )
            }
            3 => (format!("{} - d{i}", last(i)), last(i) + 1),
            4 => (format!("d{i} floordiv 2"), last(i) / 2 + 1),
            5 => (shift.to_string(), shift + 1),
            _ => (format!("d{i}"), sizes[i]),
        }
    }

    /// Adds a `linalg.generic`, which reads `earlier` if there is one.
    fn generic(&mut self, earlier: Option<Array>) -> Vec<Array> {
        let known = earlier.as_ref().map_or(Vec::new(), |it| it.shape.clone());
        let count = known.len().max(self.rng.usize(1..5));
        let order = self.shuffled(0..count);
        let mut sizes: Vec<usize> = (0..count)
            .map(|_| [1, 1, 2, 3, 3, 4, 5][self.rng.usize(..7)])
            .collect();
        if self.rng.u8(..25) == 0 {
            sizes[0] = 0;
        }
        for (&position, &size) in order.iter().zip(&known) {
            sizes[position] = size;
        }
        let plain = |loops: &[usize]| join(loops, |it| format!("d{it}"));
        let shape_of = |loops: &[usize]| loops.iter().map(|&it| sizes[it]).collect::<Vec<_>>();

        let mut inputs: Vec<Array> = earlier.into_iter().collect();
        let mut maps: Vec<String> = inputs
            .iter()
            .map(|_| plain(&order[..known.len()]))
            .collect();
        let rest = &order[known.len()..];
        inputs.push(self.argument(&shape_of(rest)));
        maps.push(plain(rest));
        for _ in 0..self.rng.usize(..2) {
            let (subscripts, shape): (Vec<_>, Vec<_>) = (0..self.rng.usize(..3))
                .map(|_| self.subscript(&sizes))
                .unzip();
            inputs.push(self.argument(&shape));
            maps.push(subscripts.join(", "));
        }

        let reduces = self.rng.bool();
        let parallel: Vec<usize> = (0..count).filter(|_| !reduces || self.rng.bool()).collect();
        let mut inits = Vec::new();
        for _ in 0..if self.rng.u8(..5) == 0 { 2 } else { 1 } {
            let loops = self.shuffled(parallel.clone());
            let mut init = vec![self.argument(&shape_of(&loops))];
            if self.rng.u8(..3) == 0 {
                init = self.write(
                    &init,
                    format!(
                        "linalg.fill ins(%weight : {}) outs({})",
                        self.element,
                        operands(&init)
                    ),
                );
            }
            inits.extend(init);
            maps.push(plain(&loops));
        }

        let all: Vec<usize> = (0..count).collect();
        let maps = join(maps, |map| {
            format!("affine_map<({}) -> ({map})>", plain(&all))
        });
        let iterators = join(&all, |it| {
            format!(
                "{:?}",
                if parallel.contains(it) {
                    "parallel"
                } else {
                    "reduction"
                }
            )
        });
        let body = self.body(inputs.len(), inits.len(), count, reduces);
        let [ins, outs] = [operands(&inputs), operands(&inits)];
        self.write(&inits, format!("linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}} ins({ins}) outs({outs}) {body}"))
    }

    /// A body that tells its inputs apart, and for floats also the order of a reduction.
    fn body(&mut self, inputs: usize, inits: usize, loops: usize, reduces: bool) -> String {
        let ty = self.element;
        let suffix = &ty[..1];
        let arguments = join(0..inputs + inits, |it| format!("%x{it}: {ty}"));
        let mut text = format!("{{\n^bb0({arguments}):\n");
        let mut terms: Vec<String> = (0..inputs)
            .filter(|&it| it == 0 || self.rng.u8(..6) > 0)
            .map(|it| format!("%x{it}"))
            .collect();
        if self.rng.u8(..3) == 0 {
            writeln!(
                text,
                "%index = linalg.index {} : index\n%small = arith.index_cast %index : index to i16",
                self.rng.usize(..loops)
            )
            .unwrap();
            writeln!(
                text,
                "%number = arith.{} %small : i16 to {ty}",
                if ty == "f32" { "sitofp" } else { "extsi" }
            )
            .unwrap();
            terms.push("%number".into());
        }
        let mut value = terms.remove(0);
        for (at, term) in terms.iter().enumerate() {
            writeln!(text, "%scaled{at} = arith.mul{suffix} {value}, %weight : {ty}\n%sum{at} = arith.sub{suffix} %scaled{at}, {term} : {ty}").unwrap();
            value = format!("%sum{at}");
        }
        let mut yielded = Vec::new();
        for init in inputs..inputs + inits {
            let (op, other) = match self.rng.u8(..4) {
                0 => ("sub", format!("%x{init}")),
                1 | 2 if !reduces => ("mul", value.clone()),
                _ => ("add", format!("%x{init}")),
            };
            writeln!(
                text,
                "%new{init} = arith.{op}{suffix} {value}, {other} : {ty}"
            )
            .unwrap();
            yielded.push(format!("%new{init}"));
        }
        format!(
            "{text}linalg.yield {} : {}\n}}",
            yielded.join(", "),
            join(0..inits, |_| ty.into())
        )
    }

    fn literal(&mut self, shape: &[usize]) -> String {
        match shape.split_first() {
            Some((&size, inner)) => format!("[{}]", join(0..size, |_| self.literal(inner))),
            None if self.element == "f32" => format!("{:.5}", self.rng.f32() * 8.0 - 4.0),
            None => self.rng.i32(-99..99).to_string(),
        }
    }

    fn finish(mut self, results: &[Array]) -> String {
        let Self {
            container, element, ..
        } = self;
        let mut globals = String::new();
        let mut main = String::new();
        for Array { name, shape, ty } in self.arguments.clone() {
            let data = if shape.contains(&0) {
                String::new()
            } else {
                self.literal(&shape)
            };
            let full = self.type_of(container, &shape, &[]);
            if container == "tensor" {
                writeln!(main, "{name}_full = arith.constant dense<{data}> : {full}").unwrap();
            } else {
                writeln!(
                    globals,
                    "memref.global @{} : {full} = dense<{data}>",
                    &name[1..]
                )
                .unwrap();
                writeln!(
                    main,
                    "{name}_full = memref.get_global @{} : {full}",
                    &name[1..]
                )
                .unwrap();
            }
            writeln!(
                main,
                "{name} = {container}.cast {name}_full : {full} to {ty}"
            )
            .unwrap();
        }

        let result_types = join(results, |it| it.ty.clone());
        let [names, types] = [
            join(&self.arguments, |it| it.name.clone()),
            join(&self.arguments, |it| it.ty.clone()),
        ];
        writeln!(
            main,
            "%results:{} = call @kernel({names}) : ({types}) -> ({result_types})",
            results.len()
        )
        .unwrap();
        for (number, Array { shape, ty, .. }) in results.iter().enumerate() {
            for (at, size) in shape.iter().enumerate() {
                write!(main, "affine.for %i{at} = 0 to {size} {{ ").unwrap();
            }
            let load = if container == "tensor" {
                "tensor.extract"
            } else {
                "memref.load"
            };
            let indices = join(0..shape.len(), |at| format!("%i{at}"));
            writeln!(
                main,
                "%element{number} = {load} %results#{number}[{indices}] : {ty}"
            )
            .unwrap();
            writeln!(
                main,
                "%bits{number} = arith.bitcast %element{number} : {element} to i32"
            )
            .unwrap();
            writeln!(
                main,
                "vector.print %bits{number} : i32 {}",
                "}".repeat(shape.len())
            )
            .unwrap();
        }

        let parameters = join(&self.arguments, |it| format!("{}: {}", it.name, it.ty));
        let weight = if element == "f32" { "0.7" } else { "7" };
        format!(
            "{globals}func.func @kernel({parameters}) -> ({result_types}) {{\n%weight = arith.constant {weight} : {element}\n{}return {}\n}}\n\
             func.func @main() {{\n{main}return\n}}\n",
            self.kernel,
            operands(results)
        )
    }
}
