//! The ops of `linalg`.

use super::{Generator, Tensor, names, types};
use crate::list;

/// An operand of a `linalg.generic`.
struct Access {
    tensor: Tensor,
    /// The results of its indexing map.
    subscripts: Vec<String>,
    /// Whether its elements may be read.
    is_defined: bool,
}

impl Generator {
    /// An input that the loops `along` run over, in that order.
    fn input(&mut self, extents: &[usize], along: &[usize], may_reverse: bool) -> Access {
        let sizes: Vec<usize> = along.iter().map(|&it| extents[it]).collect();
        let mut subscripts = Vec::new();
        for &index in along {
            subscripts.push(if may_reverse && self.rng.u8(..8) == 0 {
                format!("{} - d{index}", extents[index] - 1)
            } else {
                format!("d{index}")
            });
        }
        Access {
            tensor: self.sized(&sizes),
            subscripts,
            is_defined: true,
        }
    }

    fn shuffled(&mut self, mut items: Vec<usize>) -> Vec<usize> {
        if self.rng.u8(..3) == 0 {
            self.rng.shuffle(&mut items);
        }
        items
    }

    pub(super) fn generic(&mut self) {
        let first = self.any();
        let extents = first.sizes.clone();
        let all: Vec<usize> = (0..extents.len()).collect();
        let reduced = self
            .rng
            .choice(all.clone())
            .filter(|_| self.rng.u8(..4) == 0);
        let subscripts = all.iter().map(|index| format!("d{index}")).collect();

        let mut inputs = vec![Access {
            tensor: first,
            subscripts,
            is_defined: true,
        }];
        for _ in 0..self.rng.usize(..3) {
            let along = all
                .iter()
                .copied()
                .filter(|_| self.rng.u8(..4) > 0)
                .collect();
            let along = self.shuffled(along);
            inputs.push(self.input(&extents, &along, true));
        }
        let mut outputs = Vec::new();
        for _ in 0..self.rng.usize(2..5) / 2 {
            let along = self.shuffled(
                all.iter()
                    .copied()
                    .filter(|&it| Some(it) != reduced)
                    .collect(),
            );
            let mut output = self.input(&extents, &along, false);
            if reduced.is_none() && self.rng.bool() {
                output.tensor = self.empty(&output.tensor.sizes);
                output.is_defined = false;
            }
            outputs.push(output);
        }
        self.build_generic(extents.len(), reduced, &inputs, &outputs);
    }

    /// A tensor of the type of `old`, which is its destination.
    pub(super) fn update(&mut self, old: &Tensor) -> Tensor {
        let all: Vec<usize> = (0..old.sizes.len()).collect();
        let input = self.input(&old.sizes, &all, true);
        let subscripts = all.iter().map(|index| format!("d{index}")).collect();
        let output = Access {
            tensor: old.clone(),
            subscripts,
            is_defined: true,
        };
        self.build_generic(all.len(), None, &[input], &[output])
            .remove(0)
    }

    fn build_generic(
        &mut self,
        loops: usize,
        reduced: Option<usize>,
        inputs: &[Access],
        outputs: &[Access],
    ) -> Vec<Tensor> {
        let dimensions = list((0..loops).map(|index| format!("d{index}")));
        let map = |access: &Access| {
            format!(
                "affine_map<({dimensions}) -> ({})>",
                list(&access.subscripts)
            )
        };
        let maps = list(inputs.iter().chain(outputs).map(map));
        let iterators = list((0..loops).map(|it| {
            if Some(it) == reduced {
                "\"reduction\""
            } else {
                "\"parallel\""
            }
        }));
        let [ins, outs] = [inputs, outputs]
            .map(|list| list.iter().map(|it| it.tensor.clone()).collect::<Vec<_>>());
        let results: Vec<Tensor> = outs.iter().map(|out| out.named(self.name())).collect();
        emit!(
            self,
            "{} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}} ins({} : {}) outs({} : {}) {{",
            names(&results),
            names(&ins),
            types(&ins),
            names(&outs),
            types(&outs)
        );

        let arguments: Vec<String> = ins.iter().chain(&outs).map(|_| self.name()).collect();
        emit!(
            self,
            "^bb0({}):",
            list(arguments.iter().map(|name| format!("{name}: i32")))
        );
        let (elements, olds) = arguments.split_at(ins.len());
        let mut yielded = Vec::new();
        for (output, old) in outputs.iter().zip(olds) {
            let mut value = self.body_value(elements, loops);
            if reduced.is_some() || output.is_defined && self.rng.bool() {
                value = define!(self, "arith.addi {old}, {value} : i32");
            }
            yielded.push(value);
        }
        emit!(
            self,
            "linalg.yield {} : {}",
            list(&yielded),
            list(yielded.iter().map(|_| "i32"))
        );
        emit!(self, "}} -> ({})", types(&results));
        results
            .into_iter()
            .map(|result| self.keep(result))
            .collect()
    }

    /// A number from the `elements`, and at times from an index or from a tensor that is no operand.
    fn body_value(&mut self, elements: &[String], loops: usize) -> String {
        let mut value = elements[self.rng.usize(..elements.len())].clone();
        for element in elements {
            if self.rng.u8(..4) > 0 {
                value = self.mix(&value, element);
            }
        }
        if loops > 0 && self.rng.u8(..3) == 0 {
            let index = define!(self, "linalg.index {} : index", self.rng.usize(..loops));
            let index = define!(self, "arith.index_cast {index} : index to i32");
            value = self.mix(&value, &index);
        }
        if let Some(table) = self.any_with(|_| true).filter(|_| self.rng.u8(..6) == 0) {
            let zero = self.index(0);
            let first = define!(
                self,
                "tensor.extract {}[{}] : {}",
                table.name,
                list(table.sizes.iter().map(|_| &zero)),
                table.ty()
            );
            value = self.mix(&value, &first);
        }
        value
    }

    /// A destination whose elements are not read.
    fn destination(&mut self, sizes: &[usize]) -> Tensor {
        if self.rng.bool() {
            self.empty(sizes)
        } else {
            self.sized(sizes)
        }
    }

    pub(super) fn named_op(&mut self) {
        match self.rng.u8(..9) {
            0 | 1 => self.matmul(),
            2 => self.transpose(),
            3 => self.broadcast(),
            4 => self.reduce(),
            5 => self.convolution(),
            6 => self.pack(),
            _ => self.pointwise(),
        }
    }

    /// An op that is written `NAME ins(...) outs(...) -> TYPE`.
    fn with_result_type(&mut self, op: &str, inputs: &[Tensor], init: &Tensor) {
        let name = define!(
            self,
            "linalg.{op} ins({} : {}) outs({}) -> {}",
            names(inputs),
            types(inputs),
            init.typed(),
            init.ty()
        );
        self.keep(init.named(name));
    }

    /// An op that is written `NAME ins(...) outs(...) REST`.
    fn with_dimensions(&mut self, op: &str, input: &Tensor, init: &Tensor, rest: String) {
        let name = define!(
            self,
            "linalg.{op} ins({}) outs({}) {rest}",
            input.typed(),
            init.typed()
        );
        self.keep(init.named(name));
    }

    fn matmul(&mut self) {
        let lhs = self
            .any_with(|sizes| sizes.len() == 2)
            .unwrap_or_else(|| self.fresh(&[2, 2]));
        let columns = if self.rng.bool() {
            lhs.sizes[1]
        } else {
            self.rng.usize(1..4)
        };
        let rhs = self.sized(&[lhs.sizes[1], columns]);
        let init = self.sized(&[lhs.sizes[0], columns]);
        self.with_result_type("matmul", &[lhs, rhs], &init);
    }

    fn convolution(&mut self) {
        let signal = self
            .any_with(|sizes| sizes.len() == 1)
            .unwrap_or_else(|| self.fresh(&[4]));
        let taps = self.rng.usize(1..=signal.sizes[0]);
        let filter = self.sized(&[taps]);
        let init = self.sized(&[signal.sizes[0] + 1 - taps]);
        self.with_result_type("conv_1d", &[signal, filter], &init);
    }

    fn pointwise(&mut self) {
        let first = self.any();
        let second = self.sized(&first.sizes);
        let init = self.destination(&first.sizes);
        match self.rng.u8(..3) {
            0 => self.with_result_type("copy", &[first], &init),
            1 => self.with_result_type("max", &[first, second], &init),
            _ => self.with_result_type("sub", &[first, second], &init),
        }
    }

    /// Upstream wants the sizes of such an op's operands to be hidden alike.
    fn destination_like(&mut self, sizes: &[usize], dynamic: &[bool]) -> Tensor {
        let init = self.destination(sizes);
        self.cast(&init, dynamic)
    }

    fn transpose(&mut self) {
        let input = self.of_rank(2);
        let mut order: Vec<usize> = (0..input.sizes.len()).collect();
        self.rng.shuffle(&mut order);
        let (sizes, dynamic): (Vec<usize>, Vec<bool>) = order
            .iter()
            .map(|&it| (input.sizes[it], input.dynamic[it]))
            .unzip();
        let init = self.destination_like(&sizes, &dynamic);
        self.with_dimensions(
            "transpose",
            &input,
            &init,
            format!("permutation = [{}]", list(order)),
        );
    }

    fn broadcast(&mut self) {
        let input = self.any();
        let added = self.rng.usize(..=input.sizes.len());
        let mut shape = input.clone();
        shape.sizes.insert(added, self.rng.usize(1..4));
        shape.dynamic.insert(added, false);
        let init = self.destination_like(&shape.sizes, &shape.dynamic);
        self.with_dimensions(
            "broadcast",
            &input,
            &init,
            format!("dimensions = [{added}]"),
        );
    }

    fn reduce(&mut self) {
        let input = self.of_rank(1);
        let removed = self.rng.usize(..input.sizes.len());
        let mut shape = input.clone();
        shape.sizes.remove(removed);
        shape.dynamic.remove(removed);
        let init = self.like(&shape);
        self.with_dimensions(
            "reduce { arith.addi }",
            &input,
            &init,
            format!("dimensions = [{removed}]"),
        );
    }

    /// Packs one dimension into tiles, and at times unpacks it again.
    fn pack(&mut self) {
        let source = self.of_rank(1);
        let at = self.rng.usize(..source.sizes.len());
        let tile = self.rng.usize(1..4);
        let mut shape = source.clone();
        shape.sizes[at] = source.sizes[at].div_ceil(tile);
        shape.sizes.push(tile);
        shape.dynamic.push(false);

        let init = self.destination_like(&shape.sizes, &shape.dynamic);
        let padding = self.number();
        let tiles = format!("inner_dims_pos = [{at}] inner_tiles = [{tile}]");
        let name = define!(
            self,
            "linalg.pack {} padding_value({padding} : i32) {tiles} into {} : {} -> {}",
            source.name,
            init.name,
            source.ty(),
            init.ty()
        );
        let packed = self.keep(init.named(name));
        if self.rng.bool() {
            let init = self.destination_like(&source.sizes, &source.dynamic);
            let name = define!(
                self,
                "linalg.unpack {} {tiles} into {} : {} -> {}",
                packed.name,
                init.name,
                packed.ty(),
                init.ty()
            );
            self.keep(init.named(name));
        }
    }
}
