//! The run-time tests of whether a view is what its op claims. One that is not is poison.

use laminir::prelude::*;
use laminir_arith::{self as arith, IntPredicate};
use laminir_bufferization::any_layout;
use laminir_memref::{
    ByteView, Cast, CollapseShape, ExpandShape, ExtractStridedMetadata, Rank, ReinterpretCast,
    SubView,
};
use laminir_tensor::sizes_of;

/// Whether `op` may give poison for a source that is none. The sizes in the types may settle that.
pub fn may_fail(op: Op, body: &Body) -> bool {
    let source = || body.type_of(body.operands(op)[0]);
    if let Some(cast) = body.cast::<Cast>(op) {
        return body.type_of(cast.result).rank().is_some() && !cast.only_forgets(body);
    }
    if body.is::<CollapseShape>(op) {
        return source().as_memref().is_some_and(|ty| ty.layout.is_some());
    }
    let is_static = || body.operands(op).len() == 1 && source().element_count().is_some();
    let has_test = body.is::<SubView>(op)
        || body.is::<ExpandShape>(op)
        || body.is::<ReinterpretCast>(op)
        || body.is::<ByteView>(op);
    has_test && !is_static()
}

/// Builds the test for an op that [may fail](may_fail). It is poison if the source is.
pub fn is_valid(op: Op, rw: &mut Rewriter) -> Value {
    let mut test = Test { rw };
    if let Some(slice) = test.rw.cast::<SubView>(op) {
        test.slice(&slice)
    } else if let Some(cast) = test.rw.cast::<Cast>(op) {
        test.cast(&cast)
    } else if let Some(expand) = test.rw.cast::<ExpandShape>(op) {
        test.expansion(&expand)
    } else if let Some(collapse) = test.rw.cast::<CollapseShape>(op) {
        test.collapse(&collapse)
    } else if let Some(view) = test.rw.cast::<ByteView>(op) {
        test.bytes(&view)
    } else {
        // It may reach anywhere in the allocation, whose size no op tells.
        let cast = test.rw.cast::<ReinterpretCast>(op).expect("it may fail");
        let [_, sizes, _] = cast.lists();
        let sizes = test.values(&sizes);
        test.are_sizes(&sizes)
    }
}

/// Builds `first && second`, where `second` may be poison unless `first` holds.
pub fn and_then(first: Value, second: Value, rw: &mut Rewriter) -> Value {
    let no = rw.literal(Attribute::bool(false));
    rw.folded(arith::Select::new(first, second, no))
}

/// The offset of a buffer, and the size and the stride of each dimension.
struct Layout {
    offset: Value,
    sizes: Vec<Value>,
    strides: Vec<Value>,
}

struct Test<'a, 'b> {
    rw: &'a mut Rewriter<'b>,
}

impl Test<'_, '_> {
    fn slice(&mut self, op: &View<SubView>) -> Value {
        let [offsets, sizes, steps] = op.lists().map(|list| self.values(&list));
        let extents = self.sizes(op.source);
        let fits: Vec<Value> = (0..extents.len())
            .map(|at| self.fits(offsets[at], sizes[at], steps[at], extents[at]))
            .collect();
        let fits = self.all(&fits);
        let fits = self.or_is_empty(fits, &sizes);
        let are_sizes = self.are_sizes(&sizes);
        self.all(&[are_sizes, fits])
    }

    /// Whether `size > 0` elements from `offset` on, `step` apart, are within `extent`. It divides the
    /// room by the step, since their product could wrap.
    fn fits(&mut self, offset: Value, size: Value, step: Value, extent: Value) -> Value {
        let [zero, one] = [0, 1].map(|number| self.rw.index(number));
        let starts_inside = self.compare(IntPredicate::Ult, offset, extent);

        let goes_back = self.compare(IntPredicate::Slt, step, zero);
        let last = self.rw.folded(arith::SubI::new(extent, one));
        let ahead = self.rw.folded(arith::SubI::new(last, offset));
        let room = self.rw.folded(arith::Select::new(goes_back, offset, ahead));
        let negated = self.rw.folded(arith::SubI::new(zero, step));
        let distance = self.rw.folded(arith::MaxSI::new(step, negated));
        let divisor = self.rw.folded(arith::MaxUI::new(distance, one));
        let most_steps = self.rw.folded(arith::DivUI::new(room, divisor));

        let steps = self.rw.folded(arith::SubI::new(size, one));
        let has_room = self.compare(IntPredicate::Ule, steps, most_steps);
        let stands_still = self.is(step, 0);
        let ends_inside = self.any(&[stands_still, has_room]);
        self.all(&[starts_inside, ends_inside])
    }

    fn cast(&mut self, op: &View<Cast>) -> Value {
        let claimed = self.rw.type_of(op.result);
        if self.rw.type_of(op.source).rank().is_some() {
            return self.has_type(op.source, claimed);
        }
        let rank = self.rw.value(Rank::new(op.source));
        let dimensions = vec![DYNAMIC; claimed.rank().expect("it may fail")];
        let has_rank = self.is(rank, dimensions.len() as i64);
        let any_shape = MemRefType::new(dimensions, claimed.element()).into();
        let ranked = Cast::new(op.source, any_layout(any_shape, claimed.memory_space()));
        let ranked = self.rw.value(ranked);
        let has_type = self.has_type(ranked, claimed);
        and_then(has_rank, has_type, self.rw)
    }

    /// Whether the ranked `buffer` has all that is static in `claimed`.
    fn has_type(&mut self, buffer: Value, claimed: Type) -> Value {
        let strides_of = |ty: Type| ty.as_memref()?.strides_and_offset();
        let sizes = self.sizes(buffer);
        let shape = claimed.shape().expect("it is ranked");
        let has_shape: Vec<Value> = std::iter::zip(&sizes, shape)
            .map(|(&size, &claim)| self.agrees(size, claim))
            .collect();
        let has_shape = self.all(&has_shape);
        let (Some(claims), Some(_)) = (strides_of(claimed), strides_of(self.rw.type_of(buffer)))
        else {
            return has_shape;
        };

        let layout = self.layout(buffer);
        let mut has_layout = vec![self.agrees(layout.offset, claims.offset)];
        for (at, &claim) in claims.strides.iter().enumerate() {
            let is_unused = self.is(sizes[at], 1);
            let agrees = self.agrees(layout.strides[at], claim);
            has_layout.push(self.any(&[is_unused, agrees]));
        }
        let has_layout = self.all(&has_layout);
        let has_layout = self.or_is_empty(has_layout, &sizes);
        self.all(&[has_shape, has_layout])
    }

    fn expansion(&mut self, op: &View<ExpandShape>) -> Value {
        let sizes = self.values(&Mixed::join(&op.sizes, op.static_sizes));
        let old_sizes = self.sizes(op.source);
        let [count, old_count] = [&sizes, &old_sizes].map(|sizes| self.product(sizes));
        let keeps_count = self.compare(IntPredicate::Eq, count, old_count);
        let are_sizes = self.are_sizes(&sizes);
        self.all(&[are_sizes, keeps_count])
    }

    /// The dimensions of each group must be contiguous, but for those of one element.
    fn collapse(&mut self, op: &View<CollapseShape>) -> Value {
        let Layout { sizes, strides, .. } = self.layout(op.source);
        let mut are_contiguous = Vec::new();
        for group in op.groups.iter() {
            let Some((&innermost, outer)) = group.split_last() else {
                continue;
            };
            let mut count = sizes[innermost];
            let mut stride = strides[innermost];
            for &at in outer.iter().rev() {
                let reach = self.product(&[count, stride]);
                let follows = self.compare(IntPredicate::Eq, strides[at], reach);
                let is_first = self.is(count, 1);
                let is_unused = self.is(sizes[at], 1);
                are_contiguous.push(self.any(&[follows, is_first, is_unused]));
                stride = self
                    .rw
                    .folded(arith::Select::new(is_first, strides[at], stride));
                count = self.product(&[count, sizes[at]]);
            }
        }
        let are_contiguous = self.all(&are_contiguous);
        self.or_is_empty(are_contiguous, &sizes)
    }

    fn bytes(&mut self, op: &View<ByteView>) -> Value {
        let ty = self.rw.type_of(op.result);
        let sizes = self.values(&Mixed::join(&op.sizes, ty.shape().expect("it is ranked")));
        let are_sizes = self.are_sizes(&sizes);
        let Some(element_bytes) = ty.element().element_bytes() else {
            return are_sizes;
        };
        let available = self.sizes(op.source)[0];
        let starts_inside = self.compare(IntPredicate::Ule, op.byte_shift, available);
        let room = self.rw.folded(arith::SubI::new(available, op.byte_shift));
        let element_bytes = self.rw.index(element_bytes);
        let most = self.rw.folded(arith::DivUI::new(room, element_bytes));
        let count = self.product(&sizes);
        let ends_inside = self.compare(IntPredicate::Ule, count, most);
        let fits = self.all(&[starts_inside, ends_inside]);
        let fits = self.or_is_empty(fits, &sizes);
        self.all(&[are_sizes, fits])
    }

    fn values(&mut self, list: &[Mixed]) -> Vec<Value> {
        list.iter().map(|&it| self.rw.index_value(it)).collect()
    }

    fn sizes(&mut self, buffer: Value) -> Vec<Value> {
        let sizes = sizes_of(self.rw, buffer);
        self.values(&sizes)
    }

    fn layout(&mut self, buffer: Value) -> Layout {
        let metadata = self.rw.build(ExtractStridedMetadata::new(buffer));
        let results = self.rw.results(metadata);
        let (sizes, strides) = results[2..].split_at(results.len() / 2 - 1);
        Layout {
            offset: results[1],
            sizes: sizes.to_vec(),
            strides: strides.to_vec(),
        }
    }

    fn are_sizes(&mut self, sizes: &[Value]) -> Value {
        let zero = self.rw.index(0);
        let tests: Vec<Value> = sizes
            .iter()
            .map(|&size| self.compare(IntPredicate::Sge, size, zero))
            .collect();
        self.all(&tests)
    }

    /// A view with no elements may lie anywhere.
    fn or_is_empty(&mut self, test: Value, sizes: &[Value]) -> Value {
        let mut tests: Vec<Value> = sizes.iter().map(|&size| self.is(size, 0)).collect();
        tests.push(test);
        self.any(&tests)
    }

    fn agrees(&mut self, value: Value, claim: i64) -> Value {
        match claim {
            DYNAMIC => self.all(&[]),
            _ => self.is(value, claim),
        }
    }

    fn is(&mut self, value: Value, number: i64) -> Value {
        let number = self.rw.index(number);
        self.compare(IntPredicate::Eq, value, number)
    }

    fn compare(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        self.rw.folded(arith::CmpI::new(predicate, lhs, rhs))
    }

    fn product(&mut self, factors: &[Value]) -> Value {
        let one = self.rw.index(1);
        let multiply = |product, &factor| self.rw.folded(arith::MulI::new(factor, product));
        factors.iter().fold(one, multiply)
    }

    fn all(&mut self, tests: &[Value]) -> Value {
        let yes = self.rw.literal(Attribute::bool(true));
        let and = |all, &test| self.rw.folded(arith::AndI::new(test, all));
        tests.iter().fold(yes, and)
    }

    fn any(&mut self, tests: &[Value]) -> Value {
        let no = self.rw.literal(Attribute::bool(false));
        let or = |any, &test| self.rw.folded(arith::OrI::new(test, any));
        tests.iter().fold(no, or)
    }
}
