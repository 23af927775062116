//! Many short lists in one vector, so that an op needs no allocation of its own.

use std::ops::Range;

use super::Op;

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

/// Whether a table should move to an allocation of its own size. The spare end of a large one is
/// never touched, and so takes no memory.
pub(super) fn is_worth_trimming<T>(used: usize, capacity: usize) -> bool {
    capacity > used + used / 16 && capacity * size_of::<T>() <= 4 << 20
}

/// Allocators shrink in place, if at all, so this copies.
fn trim<T: Copy>(items: &mut Vec<T>) {
    if is_worth_trimming::<T>(items.len(), items.capacity()) {
        *items = items.clone();
    }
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

/// Ends a list of uses.
pub(super) const NO_USE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub user: Op,
    previous: u32,
    pub next: u32,
}

/// References from ops to values, or to blocks. The references to one target are doubly linked,
/// from a head that the target keeps, so adding or dropping one takes constant time.
#[derive(Clone)]
pub(super) struct Edges<T> {
    pub targets: Pool<T>,
    pub links: Vec<Link>,
}

impl<T: Copy> Edges<T> {
    pub fn new(capacity: usize) -> Self {
        Self {
            targets: Pool::new(capacity),
            links: Vec::with_capacity(capacity),
        }
    }

    pub fn trim(&mut self) {
        self.targets.trim();
        trim(&mut self.links);
    }

    /// Makes room for the references of `user`, which the caller must then [`link`](Self::link).
    #[inline]
    pub fn allocate(&mut self, user: Op, targets: &[T]) -> Span {
        let span = self.targets.allocate(targets);
        self.links.resize(
            self.targets.items.len(),
            Link {
                user,
                previous: NO_USE,
                next: NO_USE,
            },
        );
        span
    }

    #[inline]
    pub fn link(&mut self, slot: usize, user: Op, head: &mut u32) {
        self.links[slot] = Link {
            user,
            previous: NO_USE,
            next: *head,
        };
        if *head != NO_USE {
            self.links[*head as usize].previous = slot as u32;
        }
        *head = slot as u32;
    }

    #[inline]
    pub fn unlink(&mut self, slot: usize, head: &mut u32) {
        let Link { previous, next, .. } = self.links[slot];
        match previous {
            NO_USE => *head = next,
            _ => self.links[previous as usize].next = next,
        }
        if next != NO_USE {
            self.links[next as usize].previous = previous;
        }
    }

    /// The slot and user of each reference in the list that starts at `head`.
    #[inline]
    pub fn list(&self, mut head: u32) -> impl Iterator<Item = (u32, Op)> + Clone {
        std::iter::from_fn(move || {
            let link = self.links.get(head as usize)?;
            Some((std::mem::replace(&mut head, link.next), link.user))
        })
    }
}
