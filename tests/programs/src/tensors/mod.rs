//! Programs on tensors of `i32`. Old values are used again after they have been updated, and some
//! sizes are hidden from the types, which is what bufferization and fusion must get right.

mod control;
mod linalg;
mod shapes;

use fastrand::Rng;

use crate::list;

/// The deepest nest of regions.
const MAX_DEPTH: usize = 2;

#[derive(Clone)]
struct Tensor {
    name: String,
    sizes: Vec<usize>,
    /// For each dimension, whether its type has a `?`.
    dynamic: Vec<bool>,
}

fn tensor_type(sizes: &[usize], dynamic: &[bool]) -> String {
    let dimension = |(size, &is_dynamic): (&usize, &bool)| match is_dynamic {
        true => "?x".to_owned(),
        false => format!("{size}x"),
    };
    let shape: String = sizes.iter().zip(dynamic).map(dimension).collect();
    format!("tensor<{shape}i32>")
}

impl Tensor {
    fn ty(&self) -> String {
        tensor_type(&self.sizes, &self.dynamic)
    }

    /// `%name : type`.
    fn typed(&self) -> String {
        format!("{} : {}", self.name, self.ty())
    }

    fn named(&self, name: String) -> Self {
        Self {
            name,
            ..self.clone()
        }
    }
}

fn names(tensors: &[Tensor]) -> String {
    list(tensors.iter().map(|tensor| &tensor.name))
}

fn types(tensors: &[Tensor]) -> String {
    list(tensors.iter().map(Tensor::ty))
}

struct Function {
    name: String,
    parameters: Vec<Tensor>,
    results: Vec<Tensor>,
}

pub struct Generator {
    rng: Rng,
    text: String,
    next_name: usize,
    /// What is in scope. All elements of these tensors are defined.
    tensors: Vec<Tensor>,
    numbers: Vec<String>,
    functions: Vec<Function>,
    depth: usize,
}

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut generator = Self {
            rng: Rng::with_seed(seed),
            text: String::new(),
            next_name: 0,
            tensors: Vec::new(),
            numbers: Vec::new(),
            functions: Vec::new(),
            depth: 0,
        };
        for _ in 0..generator.rng.usize(1..4) {
            generator.function();
        }
        generator.main();
        generator.text
    }

    fn name(&mut self) -> String {
        self.next_name += 1;
        format!("%v{}", self.next_name)
    }

    fn function(&mut self) {
        let mut parameters = Vec::new();
        for _ in 0..self.rng.usize(1..4) {
            // Parameters of one shape may be given one tensor.
            let sizes = match parameters.last() {
                Some(Tensor { sizes, .. }) if self.rng.bool() => sizes.clone(),
                _ => self.sizes(),
            };
            let dynamic = self.hidden(sizes.len());
            parameters.push(Tensor {
                name: self.name(),
                sizes,
                dynamic,
            });
        }

        let before = std::mem::take(&mut self.text);
        self.tensors = parameters.clone();
        self.numbers = vec!["%number".into()];
        self.statements(3..9);
        let results: Vec<Tensor> = (0..self.rng.usize(1..4)).map(|_| self.any()).collect();
        let code = std::mem::replace(&mut self.text, before);

        let name = format!("@f{}", self.functions.len());
        let visibility = if self.rng.bool() { "private " } else { "" };
        let arguments = list(parameters.iter().map(Tensor::typed));
        emit!(
            self,
            "func.func {visibility}{name}(%number: i32, {arguments}) -> ({}) {{",
            types(&results)
        );
        emit!(
            self,
            "{code}return {} : {}\n}}",
            names(&results),
            types(&results)
        );
        self.functions.push(Function {
            name,
            parameters,
            results,
        });
    }

    fn main(&mut self) {
        emit!(self, "func.func @main() {{");
        self.tensors.clear();
        self.numbers = vec![define!(self, "arith.constant 3 : i32")];
        for function in 0..self.functions.len() {
            self.call(function);
        }
        self.statements(1..5);
        for tensor in self.tensors.clone() {
            self.print(&tensor);
        }
        emit!(self, "return\n}}");
    }

    fn statements(&mut self, count: std::ops::Range<usize>) {
        for _ in 0..self.rng.usize(count) {
            let may_nest = self.depth < MAX_DEPTH;
            match self.rng.usize(..27) {
                0..3 => self.slice(),
                3..6 => self.insert_slice(),
                6 => self.insert(),
                7 => self.extract(),
                8 => self.pad(),
                9 => self.concat(),
                10 => self.collapse(),
                11 => self.expand(),
                12 => self.elementwise(),
                13 => self.transfer(),
                14..18 => self.generic(),
                18..21 => self.named_op(),
                21 if may_nest => self.counted_loop(),
                22 if may_nest => self.conditional(),
                23 if may_nest => self.parallel_loop(),
                24 if may_nest => self.while_loop(),
                25 => self.rarer_op(),
                _ if self.functions.is_empty() => self.generic(),
                _ => {
                    let function = self.rng.usize(..self.functions.len());
                    self.call(function)
                }
            }
        }
    }

    fn sizes(&mut self) -> Vec<usize> {
        let rank = [0, 1, 1, 1, 2, 2, 2, 2, 3][self.rng.usize(..9)];
        (0..rank).map(|_| self.rng.usize(1..5)).collect()
    }

    /// Which of `rank` sizes a type hides.
    fn hidden(&mut self, rank: usize) -> Vec<bool> {
        let hides_some = self.rng.u8(..3) == 0;
        (0..rank).map(|_| hides_some && self.rng.bool()).collect()
    }

    fn index(&mut self, value: usize) -> String {
        define!(self, "arith.constant {value} : index")
    }

    /// A value that is `size`, if possible one that a tensor gives.
    fn size_value(&mut self, size: usize) -> String {
        let source = self.any_with(|sizes| sizes.contains(&size));
        let Some(source) = source else {
            return self.index(size);
        };
        let dimension = self.index(source.sizes.iter().position(|&it| it == size).unwrap());
        define!(
            self,
            "tensor.dim {}, {dimension} : {}",
            source.name,
            source.ty()
        )
    }

    fn dynamic_sizes(&mut self, sizes: &[usize], dynamic: &[bool]) -> Vec<String> {
        let hidden = sizes.iter().zip(dynamic).filter(|pair| *pair.1);
        hidden.map(|(&size, _)| self.size_value(size)).collect()
    }

    fn number(&mut self) -> String {
        if self.rng.u8(..3) == 0 {
            return define!(self, "arith.constant {} : i32", self.rng.i32(-9..10));
        }
        self.numbers[self.rng.usize(..self.numbers.len())].clone()
    }

    /// Puts `tensor` in scope.
    fn keep(&mut self, tensor: Tensor) -> Tensor {
        self.tensors.push(tensor.clone());
        tensor
    }

    /// A tensor in scope that passes `test`, more often a recent one.
    fn any_with(&mut self, test: impl Fn(&[usize]) -> bool) -> Option<Tensor> {
        let fitting: Vec<&Tensor> = self.tensors.iter().filter(|it| test(&it.sizes)).collect();
        let oldest = if self.rng.bool() {
            fitting.len().saturating_sub(2)
        } else {
            0
        };
        self.rng.choice(&fitting[oldest..]).map(|&it| it.clone())
    }

    /// A tensor of at least this rank, which is small enough to grow.
    fn of_rank(&mut self, least: usize) -> Tensor {
        let is_fit = |sizes: &[usize]| {
            (least..=3).contains(&sizes.len()) && sizes.iter().product::<usize>() <= 64
        };
        self.any_with(is_fit).unwrap_or_else(|| {
            let sizes: Vec<usize> = (0..least).map(|_| self.rng.usize(1..5)).collect();
            self.fresh(&sizes)
        })
    }

    fn any(&mut self) -> Tensor {
        self.of_rank(0)
    }

    fn sized(&mut self, sizes: &[usize]) -> Tensor {
        match self.any_with(|other| other == sizes) {
            Some(tensor) if self.rng.u8(..8) > 0 => tensor,
            _ => self.fresh(sizes),
        }
    }

    /// A tensor of exactly the type of `model`.
    fn like(&mut self, model: &Tensor) -> Tensor {
        let tensor = self.sized(&model.sizes);
        self.cast(&tensor, &model.dynamic)
    }

    fn cast(&mut self, tensor: &Tensor, dynamic: &[bool]) -> Tensor {
        if tensor.dynamic == dynamic {
            return tensor.clone();
        }
        let ty = tensor_type(&tensor.sizes, dynamic);
        Tensor {
            name: define!(self, "tensor.cast {} to {ty}", tensor.typed()),
            sizes: tensor.sizes.clone(),
            dynamic: dynamic.to_vec(),
        }
    }

    /// One whose elements must not be read.
    fn empty(&mut self, sizes: &[usize]) -> Tensor {
        let dynamic = self.hidden(sizes.len());
        let operands = list(self.dynamic_sizes(sizes, &dynamic));
        Tensor {
            name: define!(
                self,
                "tensor.empty({operands}) : {}",
                tensor_type(sizes, &dynamic)
            ),
            sizes: sizes.to_vec(),
            dynamic,
        }
    }

    fn fresh(&mut self, sizes: &[usize]) -> Tensor {
        let count: usize = sizes.iter().product();
        let form = self.rng.u8(..6);
        let dynamic = if form < 3 {
            self.hidden(sizes.len())
        } else {
            vec![false; sizes.len()]
        };
        let ty = tensor_type(sizes, &dynamic);
        let operands = list(self.dynamic_sizes(sizes, &dynamic));
        let number = self.number();
        let name = match form {
            0 => {
                let empty = define!(self, "tensor.empty({operands}) : {ty}");
                define!(
                    self,
                    "linalg.fill ins({number} : i32) outs({empty} : {ty}) -> {ty}"
                )
            }
            1 if !operands.is_empty() => define!(self, "tensor.splat {number}[{operands}] : {ty}"),
            1 | 2 => {
                let name = define!(self, "tensor.generate {operands} {{");
                self.region_of_indices(sizes.len(), number);
                emit!(self, "}} : {ty}");
                name
            }
            3 if count <= 6 => {
                let elements: Vec<String> = (0..count).map(|_| self.number()).collect();
                define!(self, "tensor.from_elements {} : {ty}", list(elements))
            }
            _ => {
                let bytes = (0..count).flat_map(|_| self.rng.i32(-50..50).to_le_bytes());
                let digits: String = bytes.map(|byte| format!("{byte:02X}")).collect();
                define!(self, "arith.constant dense<\"0x{digits}\"> : {ty}")
            }
        };
        self.keep(Tensor {
            name,
            sizes: sizes.to_vec(),
            dynamic,
        })
    }

    /// A block that takes `rank` indices, and yields a number that depends on each.
    fn region_of_indices(&mut self, rank: usize, mut number: String) {
        let indices: Vec<String> = (0..rank).map(|_| self.name()).collect();
        emit!(
            self,
            "^bb0({}):",
            list(indices.iter().map(|index| format!("{index}: index")))
        );
        for index in indices {
            let index = define!(self, "arith.index_cast {index} : index to i32");
            number = self.mix(&number, &index);
        }
        emit!(self, "tensor.yield {number} : i32");
    }

    /// A number that depends on both, and on their order.
    fn mix(&mut self, first: &str, second: &str) -> String {
        let factor = define!(self, "arith.constant 31 : i32");
        let scaled = define!(self, "arith.muli {first}, {factor} : i32");
        define!(self, "arith.addi {scaled}, {second} : i32")
    }

    /// Prints a number that depends on each element and size.
    fn print(&mut self, tensor: &Tensor) {
        let [zero, one] = [0, 1].map(|value| self.index(value));
        let mut total = define!(self, "arith.constant 1 : i32");
        let mut indices = Vec::new();
        let mut loops = Vec::new();
        for dimension in 0..tensor.sizes.len() {
            let dimension = self.index(dimension);
            let size = define!(
                self,
                "tensor.dim {}, {dimension} : {}",
                tensor.name,
                tensor.ty()
            );
            let [index, carried] = [(); 2].map(|()| self.name());
            loops.push(define!(self, "scf.for {index} = {zero} to {size} step {one} iter_args({carried} = {total}) -> i32 {{"));
            indices.push(index);
            total = carried;
        }
        let element = define!(
            self,
            "tensor.extract {}[{}] : {}",
            tensor.name,
            list(indices),
            tensor.ty()
        );
        total = self.mix(&total, &element);
        while let Some(outer) = loops.pop() {
            emit!(self, "scf.yield {total} : i32\n}}");
            total = outer;
        }
        emit!(self, "vector.print {total} : i32");
    }
}
