//! Many short lists in one vector, so that an op needs no allocation of its own.

use std::ops::Range;

/// Where one list lies in a [`Pool`].
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

#[derive(Clone)]
pub(super) struct Pool<T> {
    pub items: Vec<T>,
    /// The starts of freed lists, by size class.
    free: Vec<Vec<u32>>,
}

/// The size class of a list, and the room that lists of the class take.
fn size_class(len: usize) -> (usize, usize) {
    if len <= 4 {
        (len, len)
    } else {
        (
            len.next_power_of_two().ilog2() as usize + 2,
            len.next_power_of_two(),
        )
    }
}

/// Moves a table with much spare room to an allocation of its own size. The spare end of a large one
/// is never touched, and so takes no memory.
pub(super) fn trim<T>(items: &mut Vec<T>) {
    let has_spare_room = items.capacity() > items.len() + items.len() / 16;
    if has_spare_room && items.capacity() * size_of::<T>() <= 4 << 20 {
        // Allocators shrink in place, if at all.
        let mut exact = Vec::with_capacity(items.len());
        exact.append(items);
        *items = exact;
    }
}

/// Calls `read` on an item in each cache line of `items`, and keeps the compiler from dropping that.
#[inline]
pub(super) fn prefetch<T>(items: &[T], read: impl Fn(&T) -> usize) {
    const LINE_BYTES: usize = 64;
    let step = (LINE_BYTES / size_of::<T>()).max(1);
    let sum = items
        .iter()
        .step_by(step)
        .map(read)
        .fold(0, usize::wrapping_add);
    std::hint::black_box(sum);
}

impl<T: Copy> Pool<T> {
    pub fn trim(&mut self) {
        trim(&mut self.items);
        self.free.iter_mut().for_each(trim);
    }

    pub fn new(capacity: usize) -> Self {
        Self {
            items: Vec::with_capacity(capacity),
            free: Vec::new(),
        }
    }

    #[inline]
    pub fn allocate(&mut self, list: &[T]) -> Span {
        let Some(&filler) = list.first() else {
            return Span::default();
        };
        let (class, room) = size_class(list.len());
        let start = match self.free.get_mut(class).and_then(Vec::pop) {
            Some(start) => {
                self.items[start as usize..]
                    .iter_mut()
                    .zip(list)
                    .for_each(|(slot, &item)| *slot = item);
                start
            }
            None => {
                let start = self.items.len();
                // Most lists are too short to be worth a call to copy them.
                list.iter().for_each(|&item| self.items.push(item));
                (list.len()..room).for_each(|_| self.items.push(filler));
                u32::try_from(start).expect("a body holds fewer than 2^32 operands")
            }
        };
        Span {
            start,
            len: list.len() as u32,
        }
    }

    #[inline]
    pub fn free(&mut self, span: Span) {
        if span.len > 0 {
            let (class, _) = size_class(span.len as usize);
            if class >= self.free.len() {
                self.free.resize_with(class + 1, Vec::new);
            }
            self.free[class].push(span.start);
        }
    }

    #[inline]
    pub fn get(&self, span: Span) -> &[T] {
        &self.items[span.range()]
    }
}
