//! Programs like the models of a front end: graphs of products, windows, reductions, elementwise ops
//! and rearrangements, with sizes that fill vectors and leave remainders.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

const SIZES: [usize; 12] = [1, 2, 3, 4, 5, 6, 8, 9, 12, 16, 19, 35];
const MAX_ELEMENTS: usize = 1500;

/// A model whose sums depend on their order.
pub fn models(seed: u64) -> String {
    Model::new(seed, 0.37).write()
}

/// A model of small whole numbers, whose results are the same in any order.
pub fn whole_models(seed: u64) -> String {
    Model::new(seed, 1.0).write()
}

#[derive(Clone)]
struct Tensor {
    name: String,
    shape: Vec<usize>,
}

struct Model {
    random: Rng,
    /// What every input and weight is a small multiple of.
    unit: f32,
    /// The sizes that types leave dynamic. Each is the argument `%nSIZE`.
    dynamic: BTreeSet<usize>,
    inputs: Vec<Tensor>,
    tensors: Vec<Tensor>,
    code: String,
    count: usize,
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|it| it.to_string()).collect();
    items.join(", ")
}

/// A type whose sizes are dynamic where they are `None`.
fn type_of(sizes: impl IntoIterator<Item = Option<usize>>) -> String {
    let size = |size: Option<usize>| size.map_or("?x".to_owned(), |it| format!("{it}x"));
    format!(
        "tensor<{}f32>",
        sizes.into_iter().map(size).collect::<String>()
    )
}

fn counters(loops: impl IntoIterator<Item = usize>) -> Vec<String> {
    loops.into_iter().map(|it| format!("d{it}")).collect()
}

impl Model {
    fn new(seed: u64, unit: f32) -> Self {
        let mut random = Rng::with_seed(seed);
        let has_dynamic = random.u8(..3) == 0;
        let dynamic = SIZES
            .into_iter()
            .filter(|_| has_dynamic && random.bool())
            .collect();
        Self {
            random,
            unit,
            dynamic,
            inputs: Vec::new(),
            tensors: Vec::new(),
            code: String::new(),
            count: 0,
        }
    }

    fn write(mut self) -> String {
        let shape: Vec<usize> = (0..self.random.usize(1..=3))
            .map(|_| self.size().min(19))
            .collect();
        let first = self.input(
            &shape[..if shape.iter().product::<usize>() > MAX_ELEMENTS {
                2
            } else {
                shape.len()
            }],
        );
        self.tensors.push(first);
        for _ in 0..self.random.usize(4..14) {
            let recent = self.tensors.len().saturating_sub(2);
            let source = self.tensors[self.random.usize(recent..self.tensors.len())].clone();
            if let Some(result) = self
                .step(&source)
                .filter(|it| it.shape.iter().product::<usize>() <= MAX_ELEMENTS)
            {
                self.tensors.push(result);
            }
        }
        let other = self
            .random
            .choice(&self.tensors)
            .expect("there is the input")
            .clone();
        let results = [self.tensors.pop().expect("there is the input"), other];
        self.with_main(&results)
    }

    fn with_main(&self, results: &[Tensor]) -> String {
        let mut parameters: Vec<(String, String)> = self
            .dynamic
            .iter()
            .map(|it| (format!("%n{it}"), "index".into()))
            .collect();
        parameters.extend(
            self.inputs
                .iter()
                .map(|it| (it.name.clone(), self.ty(&it.shape))),
        );
        let result_types = list(results.iter().map(|it| self.ty(&it.shape)));
        let mut text = format!(
            "func.func @model({}) -> ({result_types}) attributes {{no_inline}} {{
               %zero = arith.constant 0.0 : f32
               %low = arith.constant -8.0 : f32
               %high = arith.constant 8.0 : f32
               {} return {} : {result_types}
             }}
             func.func @main() {{\n",
            list(parameters.iter().map(|(name, ty)| format!("{name}: {ty}"))),
            self.code,
            list(results.iter().map(|it| &it.name)),
        );

        for size in &self.dynamic {
            _ = writeln!(text, "%n{size} = arith.constant {size} : index");
        }
        let mut random = self.random.clone();
        for Tensor { name, shape } in &self.inputs {
            text += &self.constant(name, shape, &mut random);
        }
        let (names, types): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        _ = writeln!(
            text,
            "%r:2 = call @model({}) : ({}) -> ({result_types})",
            list(names),
            list(types)
        );
        for (number, result) in results.iter().enumerate() {
            let subscripts: Vec<String> = (0..result.shape.len())
                .map(|it| format!("%i{it}"))
                .collect();
            for (subscript, size) in subscripts.iter().zip(&result.shape) {
                _ = writeln!(text, "affine.for {subscript} = 0 to {size} {{");
            }
            _ = writeln!(
                text,
                "%x{number} = tensor.extract %r#{number}[{}] : {}
                 %bits{number} = arith.bitcast %x{number} : f32 to i32
                 vector.print %bits{number} : i32 {}",
                list(&subscripts),
                self.ty(&result.shape),
                "}".repeat(subscripts.len()),
            );
        }
        text + "return\n}\n"
    }

    fn size(&mut self) -> usize {
        SIZES[self.random.usize(..SIZES.len())]
    }

    fn known(&self, size: usize) -> Option<usize> {
        (!self.dynamic.contains(&size)).then_some(size)
    }

    fn ty(&self, shape: &[usize]) -> String {
        type_of(shape.iter().map(|&it| self.known(it)))
    }

    /// Sizes as a slice or a reshape lists them.
    fn sizes(&self, shape: &[usize]) -> String {
        list(shape.iter().map(|&it| {
            self.known(it)
                .map_or(format!("%n{it}"), |it| it.to_string())
        }))
    }

    fn name(&mut self) -> String {
        self.count += 1;
        format!("%t{}", self.count)
    }

    fn emit(&mut self, op: &str) -> String {
        let name = self.name();
        _ = writeln!(self.code, "{name} = {op}");
        name
    }

    /// Adds `op`, whose result has the type `ty`, and casts that to the usual type of `shape`.
    fn tensor(&mut self, op: &str, ty: &str, shape: Vec<usize>) -> Tensor {
        let mut name = self.emit(op);
        if ty != self.ty(&shape) {
            name = self.emit(&format!("tensor.cast {name} : {ty} to {}", self.ty(&shape)));
        }
        Tensor { name, shape }
    }

    fn constant(&self, name: &str, shape: &[usize], random: &mut Rng) -> String {
        let element = |_| (f32::from(random.i8(-3..=3)) * self.unit).to_le_bytes();
        let bytes = (0..shape.iter().product()).flat_map(element);
        let digits: String = bytes.map(|byte| format!("{byte:02x}")).collect();
        let fixed = type_of(shape.iter().copied().map(Some));
        format!(
            "{name}_data = arith.constant dense<\"0x{digits}\"> : {fixed}
             {name} = tensor.cast {name}_data : {fixed} to {}\n",
            self.ty(shape)
        )
    }

    fn input(&mut self, shape: &[usize]) -> Tensor {
        let input = Tensor {
            name: self.name(),
            shape: shape.to_vec(),
        };
        self.inputs.push(input.clone());
        input
    }

    /// An earlier tensor of this shape, or a new constant or argument.
    fn operand(&mut self, shape: &[usize]) -> Tensor {
        let earlier = self.tensors.iter().find(|it| it.shape == shape).cloned();
        if let Some(earlier) = earlier.filter(|_| self.random.bool()) {
            return earlier;
        }
        if self.random.u8(..3) == 0 {
            return self.input(shape);
        }
        let name = self.name();
        let mut random = self.random.fork();
        self.code += &self.constant(&name, shape, &mut random);
        Tensor {
            name,
            shape: shape.to_vec(),
        }
    }

    /// A `linalg.generic` over `loops` loops. The result has the loops `kept`, and starts as zeros.
    /// `body` computes `%y` of `%a`, `%b` and `%old`.
    fn generic(
        &mut self,
        loops: &[usize],
        inputs: &[(&Tensor, Vec<String>)],
        kept: &[usize],
        body: &str,
    ) -> Tensor {
        let shape: Vec<usize> = kept.iter().map(|&it| loops[it]).collect();
        let ty = self.ty(&shape);
        let sizes = list(
            shape
                .iter()
                .filter(|it| self.dynamic.contains(it))
                .map(|it| format!("%n{it}")),
        );
        let empty = self.emit(&format!("tensor.empty({sizes}) : {ty}"));
        let init = self.emit(&format!(
            "linalg.fill ins(%zero : f32) outs({empty} : {ty}) -> {ty}"
        ));

        let all = list(counters(0..loops.len()));
        let of_init = counters(kept.iter().copied());
        let subscripts = inputs.iter().map(|it| &it.1).chain([&of_init]);
        let kind = |position| {
            if kept.contains(&position) {
                "\"parallel\""
            } else {
                "\"reduction\""
            }
        };
        let op = format!(
            "linalg.generic {{indexing_maps = [{}], iterator_types = [{}]}} ins({} : {}) outs({init} : {ty}) {{
             ^bb0({}, %old: f32):
               {body}
               linalg.yield %y : f32
             }} -> {ty}",
            list(subscripts.map(|it| format!("affine_map<({all}) -> ({})>", list(it)))),
            list((0..loops.len()).map(kind)),
            list(inputs.iter().map(|it| &it.0.name)),
            list(inputs.iter().map(|it| self.ty(&it.0.shape))),
            list(&["%a: f32", "%b: f32"][..inputs.len()]),
        );
        self.tensor(&op, &ty, shape)
    }

    /// Keeps the numbers small.
    fn clamped(&mut self, source: &Tensor) -> Tensor {
        let all: Vec<usize> = (0..source.shape.len()).collect();
        let bound = ["%low", "%zero"][self.random.usize(..2)];
        let body =
            format!("%t = arith.maximumf %a, {bound} : f32\n%y = arith.minimumf %high, %t : f32");
        self.generic(
            &source.shape,
            &[(source, counters(all.clone()))],
            &all,
            &body,
        )
    }

    fn step(&mut self, source: &Tensor) -> Option<Tensor> {
        let rank = source.shape.len();
        if rank == 0 {
            let size = self.size();
            return Some(self.generic(
                &[size],
                &[(source, Vec::new())],
                &[0],
                "%y = arith.negf %a : f32",
            ));
        }
        let dimension = self.random.usize(..rank);
        let computed = match self.random.u8(..13) {
            0..=2 => self.elementwise(source),
            3..=5 => self.product(source, dimension),
            6 => self.window(source, dimension)?,
            7 => self.reduction(source),
            8 => return Some(self.pad(source)),
            9 => return Some(self.slice(source)),
            10 => return self.reshape(source, dimension),
            11 => return Some(self.concat(source, dimension)),
            _ => return Some(self.gather(source, dimension)),
        };
        Some(self.clamped(&computed))
    }

    fn shuffled(&mut self, loops: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut loops: Vec<usize> = loops.into_iter().collect();
        if self.random.u8(..3) == 0 {
            self.random.shuffle(&mut loops);
        }
        loops
    }

    fn elementwise(&mut self, source: &Tensor) -> Tensor {
        let rank = source.shape.len();
        let mut of_other = self.shuffled(0..rank);
        of_other.retain(|_| self.random.u8(..4) > 0);
        let other = self.operand(
            &of_other
                .iter()
                .map(|&it| source.shape[it])
                .collect::<Vec<_>>(),
        );
        let bodies = [
            "%y = arith.addf %a, %b : f32",
            "%t = arith.mulf %a, %b : f32\n%y = arith.subf %t, %a : f32",
            "%y = arith.maximumf %a, %b : f32",
            "%i = linalg.index 0 : index\n%w = arith.index_cast %i : index to i32\n%f = arith.sitofp %w : i32 to f32
             %c = arith.cmpf olt, %f, %b : f32\n%y = arith.select %c, %a, %f : f32",
        ];
        let body = bodies[self.random.usize(..bodies.len())];
        let inputs = [(source, counters(0..rank)), (&other, counters(of_other))];
        let kept = self.shuffled(0..rank);
        self.generic(&source.shape, &inputs, &kept, body)
    }

    const ADD_PRODUCT: &str = "%t = arith.mulf %a, %b : f32\n%y = arith.addf %old, %t : f32";

    fn product(&mut self, source: &Tensor, summed: usize) -> Tensor {
        let rank = source.shape.len();
        let loops = [&source.shape[..], &[self.size()]].concat();
        let batch = (summed > 0 && self.random.u8(..4) == 0).then_some(0);
        let of_weights = self.shuffled(batch.into_iter().chain([summed, rank]));
        let weights = self.operand(&of_weights.iter().map(|&it| loops[it]).collect::<Vec<_>>());
        let kept = self.shuffled((0..=rank).filter(|&it| it != summed));
        let inputs = [
            (source, counters(0..rank)),
            (&weights, counters(of_weights)),
        ];
        self.generic(&loops, &inputs, &kept, Self::ADD_PRODUCT)
    }

    /// A strided convolution along one dimension, with a filter for each index of the last.
    fn window(&mut self, source: &Tensor, dimension: usize) -> Option<Tensor> {
        let rank = source.shape.len();
        let width = self.random.usize(1..=3);
        let stride = self.random.usize(1..=2);
        let mut loops = [&source.shape[..], &[width]].concat();
        loops[dimension] = source.shape[dimension].checked_sub(width)? / stride + 1;
        let mut subscripts = counters(0..rank);
        subscripts[dimension] = format!("d{dimension} * {stride} + d{rank}");
        let filter = self.operand(&[width, loops[rank - 1]]);
        let inputs = [(source, subscripts), (&filter, counters([rank, rank - 1]))];
        Some(self.generic(
            &loops,
            &inputs,
            &(0..rank).collect::<Vec<_>>(),
            Self::ADD_PRODUCT,
        ))
    }

    fn reduction(&mut self, source: &Tensor) -> Tensor {
        let rank = source.shape.len();
        let kept: Vec<usize> = (0..rank).filter(|_| self.random.bool()).collect();
        let op = ["addf", "maximumf", "minimumf"][self.random.usize(..3)];
        let body = format!("%y = arith.{op} %old, %a : f32");
        self.generic(&source.shape, &[(source, counters(0..rank))], &kept, &body)
    }

    fn pad(&mut self, source: &Tensor) -> Tensor {
        let mut amounts = || -> Vec<usize> {
            source
                .shape
                .iter()
                .map(|_| self.random.usize(..2))
                .collect()
        };
        let [low, high] = [amounts(), amounts()];
        let shape: Vec<usize> = (0..low.len())
            .map(|it| low[it] + source.shape[it] + high[it])
            .collect();
        let ty = type_of(
            source
                .shape
                .iter()
                .zip(&shape)
                .map(|(&old, &new)| self.known(old).and(Some(new))),
        );
        let op = format!(
            "tensor.pad {} low[{}] high[{}] {{ ^bb0({}): tensor.yield %high : f32 }} : {} to {ty}",
            source.name,
            list(&low),
            list(&high),
            list((0..low.len()).map(|it| format!("%p{it}: index"))),
            self.ty(&source.shape),
        );
        self.tensor(&op, &ty, shape)
    }

    fn slice(&mut self, source: &Tensor) -> Tensor {
        let offsets: Vec<usize> = source
            .shape
            .iter()
            .map(|&it| self.random.usize(..it.div_ceil(2)))
            .collect();
        let strides: Vec<usize> = source
            .shape
            .iter()
            .map(|_| 1 + self.random.usize(..4) / 3)
            .collect();
        let size = |it: usize| (source.shape[it] - offsets[it]).div_ceil(strides[it]);
        let shape: Vec<usize> = (0..offsets.len()).map(size).collect();
        let ty = self.ty(&shape);
        let op = format!(
            "tensor.extract_slice {}[{}] [{}] [{}] : {} to {ty}",
            source.name,
            list(&offsets),
            self.sizes(&shape),
            list(&strides),
            self.ty(&source.shape),
        );
        self.tensor(&op, &ty, shape)
    }

    /// Joins `dimension` with the next, or splits it.
    fn reshape(&mut self, source: &Tensor, dimension: usize) -> Option<Tensor> {
        let joins = dimension + 1 < source.shape.len() && self.random.bool();
        let mut fine = source.shape.clone();
        if !joins {
            let outer = self.random.usize(1..=4);
            if fine.len() == 4 || !fine[dimension].is_multiple_of(outer) {
                return None;
            }
            fine[dimension] /= outer;
            fine.insert(dimension, outer);
        }
        let mut coarse = fine.clone();
        coarse[dimension] *= coarse.remove(dimension + 1);
        let is_known = self
            .known(fine[dimension])
            .and(self.known(fine[dimension + 1]));
        let mut sizes: Vec<_> = coarse.iter().map(|&it| self.known(it)).collect();
        sizes[dimension] = is_known.and(Some(coarse[dimension]));
        let [fine_type, coarse_type] = [self.ty(&fine), type_of(sizes)];
        let groups = list((0..coarse.len()).map(|it| match it.cmp(&dimension) {
            std::cmp::Ordering::Less => format!("[{it}]"),
            std::cmp::Ordering::Equal => format!("[{it}, {}]", it + 1),
            std::cmp::Ordering::Greater => format!("[{}]", it + 1),
        }));

        if joins {
            let op = format!(
                "tensor.collapse_shape {} [{groups}] : {fine_type} into {coarse_type}",
                source.name
            );
            return Some(self.tensor(&op, &coarse_type, coarse));
        }
        let cast = self.emit(&format!(
            "tensor.cast {} : {} to {coarse_type}",
            source.name,
            self.ty(&coarse)
        ));
        let op = format!(
            "tensor.expand_shape {cast} [{groups}] output_shape [{}] : {coarse_type} into {fine_type}",
            self.sizes(&fine)
        );
        Some(self.tensor(&op, &fine_type, fine))
    }

    fn concat(&mut self, source: &Tensor, dimension: usize) -> Tensor {
        let other = self.operand(&source.shape);
        let mut shape = source.shape.clone();
        shape[dimension] *= 2;
        let ty = type_of(
            source
                .shape
                .iter()
                .zip(&shape)
                .map(|(&old, &new)| self.known(old).and(Some(new))),
        );
        let part = self.ty(&source.shape);
        let op = format!(
            "tensor.concat dim({dimension}) {}, {} : ({part}, {part}) -> {ty}",
            source.name, other.name
        );
        self.tensor(&op, &ty, shape)
    }

    /// Chooses along `dimension` by the signs of other data.
    fn gather(&mut self, source: &Tensor, dimension: usize) -> Tensor {
        let rank = source.shape.len();
        let signs = self.operand(&[source.shape[dimension]]);
        let mut body: String = (0..rank)
            .map(|it| format!("%i{it} = linalg.index {it} : index\n"))
            .collect();
        let subscripts = (0..rank).map(|it| {
            if it == dimension {
                "%chosen".into()
            } else {
                format!("%i{it}")
            }
        });
        _ = write!(
            body,
            "%first = arith.constant 0 : index
             %c = arith.cmpf olt, %a, %zero : f32
             %chosen = arith.select %c, %first, %i{dimension} : index
             %y = tensor.extract {}[{}] : {}",
            source.name,
            list(subscripts),
            self.ty(&source.shape),
        );
        let all: Vec<usize> = (0..rank).collect();
        self.generic(
            &source.shape,
            &[(&signs, counters([dimension]))],
            &all,
            &body,
        )
    }
}
