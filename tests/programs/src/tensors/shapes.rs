//! The ops of `tensor`, and those of `arith` and `vector` on tensors.

use super::{Generator, Tensor, tensor_type};
use crate::list;

/// A slice of a tensor.
struct Window {
    /// `[offsets] [sizes] [strides]`.
    lists: String,
    /// Its type, which may lack dimensions of size one.
    part: Tensor,
}

impl Generator {
    /// `number` as a literal or as a value.
    fn either(&mut self, number: usize) -> String {
        if self.rng.u8(..4) == 0 {
            self.size_value(number)
        } else {
            number.to_string()
        }
    }

    fn window(&mut self, whole: &Tensor) -> Window {
        let mut lists: [Vec<String>; 3] = Default::default();
        let mut part = Tensor {
            name: String::new(),
            sizes: Vec::new(),
            dynamic: Vec::new(),
        };
        for &extent in &whole.sizes {
            let stride = if self.rng.u8(..5) == 0 { 2 } else { 1 };
            let most = extent.div_ceil(stride);
            let size = if self.rng.bool() {
                most
            } else {
                self.rng.usize(1..=most)
            };
            let offset = self.rng.usize(..extent - (size - 1) * stride);
            for (list, number) in lists.iter_mut().zip([offset, size, stride]) {
                list.push(self.either(number));
            }
            let is_dynamic = lists[1].last().unwrap().starts_with('%');
            if size > 1 || is_dynamic || self.rng.bool() {
                part.sizes.push(size);
                part.dynamic.push(is_dynamic);
            }
        }
        let lists = lists.map(|items| format!("[{}]", list(items))).join(" ");
        Window { lists, part }
    }

    fn extract_window(&mut self, whole: &Tensor, window: &Window) -> Tensor {
        let Window { lists, part } = window;
        let name = define!(
            self,
            "tensor.extract_slice {}{lists} : {} to {}",
            whole.name,
            whole.ty(),
            part.ty()
        );
        self.keep(part.named(name))
    }

    pub(super) fn slice(&mut self) {
        let whole = self.of_rank(1);
        let window = self.window(&whole);
        self.extract_window(&whole, &window);
    }

    /// Often it puts back an update of the same slice, as tiled code does.
    pub(super) fn insert_slice(&mut self) {
        let whole = self.of_rank(1);
        let window = self.window(&whole);
        let part = if self.rng.bool() {
            let old = self.extract_window(&whole, &window);
            self.update(&old)
        } else {
            self.like(&window.part)
        };
        let name = define!(
            self,
            "tensor.insert_slice {} into {}{} : {} into {}",
            part.name,
            whole.name,
            window.lists,
            part.ty(),
            whole.ty()
        );
        self.keep(whole.named(name));
    }

    fn position(&mut self, tensor: &Tensor) -> String {
        let indices: Vec<usize> = tensor
            .sizes
            .iter()
            .map(|&size| self.rng.usize(..size))
            .collect();
        list(indices.into_iter().map(|index| self.index(index)))
    }

    pub(super) fn insert(&mut self) {
        let tensor = self.any();
        let number = self.number();
        let position = self.position(&tensor);
        let name = define!(
            self,
            "tensor.insert {number} into {}[{position}] : {}",
            tensor.name,
            tensor.ty()
        );
        self.keep(tensor.named(name));
    }

    pub(super) fn extract(&mut self) {
        let tensor = self.any();
        let position = self.position(&tensor);
        let number = define!(
            self,
            "tensor.extract {}[{position}] : {}",
            tensor.name,
            tensor.ty()
        );
        self.numbers.push(number);
    }

    pub(super) fn pad(&mut self) {
        let source = self.of_rank(1);
        let mut padded = source.clone();
        let mut sides: [Vec<String>; 2] = Default::default();
        for dimension in 0..source.sizes.len() {
            for side in &mut sides {
                let amount = self.rng.usize(..4) / 2;
                let text = self.either(amount);
                padded.sizes[dimension] += amount;
                padded.dynamic[dimension] |= text.starts_with('%');
                side.push(text);
            }
        }

        let number = self.number();
        let [low, high] = sides.map(list);
        padded.name = define!(
            self,
            "tensor.pad {} low[{low}] high[{high}] {{",
            source.name
        );
        if self.rng.bool() {
            self.region_of_indices(source.sizes.len(), number);
        } else {
            let indices: Vec<String> = source
                .sizes
                .iter()
                .map(|_| self.name() + ": index")
                .collect();
            emit!(
                self,
                "^bb0({}):\ntensor.yield {number} : i32",
                list(indices)
            );
        }
        emit!(self, "}} : {} to {}", source.ty(), padded.ty());
        self.keep(padded);
    }

    pub(super) fn concat(&mut self) {
        let first = self.of_rank(1);
        let second = self.like(&first);
        let dimension = self.rng.usize(..first.sizes.len());
        let mut joined = first.clone();
        joined.sizes[dimension] *= 2;
        let ty = first.ty();
        joined.name = define!(
            self,
            "tensor.concat dim({dimension}) {}, {} : ({ty}, {ty}) -> {}",
            first.name,
            second.name,
            joined.ty()
        );
        self.keep(joined);
    }

    pub(super) fn collapse(&mut self) {
        let source = self.of_rank(2);
        let at = self.rng.usize(..source.sizes.len() - 1);
        let mut joined = source.clone();
        joined.sizes[at] *= joined.sizes.remove(at + 1);
        joined.dynamic[at] |= joined.dynamic.remove(at + 1);
        let groups = groups(joined.sizes.len(), at);
        joined.name = define!(
            self,
            "tensor.collapse_shape {} {groups} : {} into {}",
            source.name,
            source.ty(),
            joined.ty()
        );
        self.keep(joined);
    }

    pub(super) fn expand(&mut self) {
        let source = self.of_rank(1);
        let at = self.rng.usize(..source.sizes.len());
        let size = source.sizes[at];
        let inner = self
            .rng
            .choice(
                (1..=size)
                    .filter(|&it| size.is_multiple_of(it))
                    .collect::<Vec<_>>(),
            )
            .unwrap();
        let mut split = source.clone();
        split.sizes[at] /= inner;
        split.sizes.insert(at + 1, inner);
        split.dynamic.insert(at + 1, false);

        let mut sizes = Vec::new();
        for (&size, &is_dynamic) in split.sizes.iter().zip(&split.dynamic) {
            sizes.push(if is_dynamic {
                self.size_value(size)
            } else {
                size.to_string()
            });
        }
        split.name = define!(
            self,
            "tensor.expand_shape {} {} output_shape [{}] : {} into {}",
            source.name,
            groups(source.sizes.len(), at),
            list(sizes),
            source.ty(),
            split.ty()
        );
        self.keep(split);
    }

    pub(super) fn elementwise(&mut self) {
        let first = self.any();
        let second = self.like(&first);
        let operands = format!("{}, {}", first.name, second.name);
        let ty = first.ty();
        let name = match self.rng.u8(..4) {
            0 => {
                let condition = self.condition();
                define!(self, "arith.select {condition}, {operands} : {ty}")
            }
            1 => {
                let mask = define!(self, "arith.cmpi slt, {operands} : {ty}");
                let mask_type = tensor_type(&first.sizes, &first.dynamic).replace("i32", "i1");
                define!(self, "arith.select {mask}, {operands} : {mask_type}, {ty}")
            }
            _ => define!(self, "arith.subi {operands} : {ty}"),
        };
        self.keep(first.named(name));
    }

    pub(super) fn rarer_op(&mut self) {
        match self.rng.u8(..4) {
            0 => self.flatten(),
            1 => self.gather_and_scatter(),
            2 => {
                let tensor = self.any();
                let floats = tensor.ty().replace("i32", "f32");
                let cast = define!(self, "tensor.bitcast {} to {floats}", tensor.typed());
                let name = define!(self, "tensor.bitcast {cast} : {floats} to {}", tensor.ty());
                self.keep(tensor.named(name));
            }
            _ => {
                let tensor = self.any();
                let unranked = define!(self, "tensor.cast {} to tensor<*xi32>", tensor.typed());
                let rank = define!(self, "tensor.rank {unranked} : tensor<*xi32>");
                let number = define!(self, "arith.index_cast {rank} : index to i32");
                self.numbers.push(number);
            }
        }
    }

    fn flatten(&mut self) {
        let source = self.any();
        let count = source.sizes.iter().product();
        let size = self.size_value(count);
        let shape = define!(self, "tensor.from_elements {size} : tensor<1xindex>");
        let name = define!(
            self,
            "tensor.reshape {}({shape}) : ({}, tensor<1xindex>) -> tensor<?xi32>",
            source.name,
            source.ty()
        );
        self.keep(Tensor {
            name,
            sizes: vec![count],
            dynamic: vec![true],
        });
    }

    /// Moves two elements of a row to the first two places of another.
    fn gather_and_scatter(&mut self) {
        let row = Tensor {
            name: String::new(),
            sizes: vec![4],
            dynamic: vec![false],
        };
        let [source, target] = [(); 2].map(|()| self.like(&row));
        let from = define!(
            self,
            "arith.constant dense<[[{}], [{}]]> : tensor<2x1xindex>",
            self.rng.u8(..4),
            self.rng.u8(..4)
        );
        let to = define!(self, "arith.constant dense<[[1], [0]]> : tensor<2x1xindex>");
        let pair = define!(
            self,
            "tensor.gather {}[{from}] gather_dims([0]) : (tensor<4xi32>, tensor<2x1xindex>) -> tensor<2xi32>",
            source.name
        );
        let name = define!(
            self,
            "tensor.scatter {pair} into {}[{to}] scatter_dims([0]) unique : (tensor<2xi32>, tensor<4xi32>, tensor<2x1xindex>) -> tensor<4xi32>",
            target.name
        );
        self.keep(row.named(name));
    }

    /// Copies a row of two lanes, which may pass the end of either tensor.
    pub(super) fn transfer(&mut self) {
        let source = self.of_rank(1);
        let target = self.of_rank(1);
        let padding = self.number();
        let [from, to] = [&source, &target].map(|tensor| self.position(tensor));
        let lanes = define!(
            self,
            "vector.transfer_read {}[{from}], {padding} : {}, vector<2xi32>",
            source.name,
            source.ty()
        );
        let name = define!(
            self,
            "vector.transfer_write {lanes}, {}[{to}] : vector<2xi32>, {}",
            target.name,
            target.ty()
        );
        self.keep(target.named(name));
    }
}

/// `count` groups of dimensions, of which the one `at` has two.
fn groups(count: usize, at: usize) -> String {
    let group = |index: usize| match index.cmp(&at) {
        std::cmp::Ordering::Less => format!("[{index}]"),
        std::cmp::Ordering::Equal => format!("[{index}, {}]", index + 1),
        std::cmp::Ordering::Greater => format!("[{}]", index + 1),
    };
    format!("[{}]", list((0..count).map(group)))
}
