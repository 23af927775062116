//! References from ops to values, or to blocks, and the way back from each target to its uses.
//!
//! The way back takes more memory than the references themselves, and reading, verifying and printing
//! seldom need it. So it is built at the first question, kept up to date from then on, and dropped when
//! a pass is done with the body.

use std::sync::OnceLock;

use super::handles::Slot;
use super::pool::{Pool, Span, prefetch};
use super::{Handle, Op};

/// Ends a list of uses.
const NO_USE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    user: Slot<Op>,
    previous: u32,
    next: u32,
}

/// The uses of each target are doubly linked, so adding or dropping one takes constant time.
#[derive(Clone)]
pub(super) struct Uses {
    /// By the position of the reference in the pool.
    links: Vec<Link>,
    /// By the index of the target.
    heads: Vec<u32>,
}

impl Uses {
    #[inline]
    fn head(&self, target: impl Handle) -> u32 {
        self.heads.get(target.index()).copied().unwrap_or(NO_USE)
    }

    #[inline]
    pub fn is_unused(&self, target: impl Handle) -> bool {
        self.head(target) == NO_USE
    }

    /// The position and the user of each reference to `target`.
    #[inline]
    pub fn of(&self, target: impl Handle) -> impl Iterator<Item = (u32, Slot<Op>)> + Clone {
        let mut position = self.head(target);
        std::iter::from_fn(move || {
            let link = self.links.get(position as usize)?;
            Some((std::mem::replace(&mut position, link.next), link.user))
        })
    }

    #[inline]
    fn link(&mut self, position: usize, user: Slot<Op>, target: impl Handle) {
        if target.index() >= self.heads.len() {
            self.heads.resize(target.index() + 1, NO_USE);
        }
        let next = std::mem::replace(&mut self.heads[target.index()], position as u32);
        let link = Link {
            user,
            previous: NO_USE,
            next,
        };
        if position >= self.links.len() {
            self.links.resize(position + 1, link);
        }
        self.links[position] = link;
        if next != NO_USE {
            self.links[next as usize].previous = position as u32;
        }
    }

    #[inline]
    fn unlink(&mut self, position: usize, target: impl Handle) {
        let Link { previous, next, .. } = self.links[position];
        match previous {
            NO_USE => self.heads[target.index()] = next,
            _ => self.links[previous as usize].next = next,
        }
        if next != NO_USE {
            self.links[next as usize].previous = previous;
        }
    }
}

#[derive(Clone)]
pub(super) struct Edges<T> {
    targets: Pool<T>,
    uses: OnceLock<Uses>,
}

impl<T: Handle> Edges<T> {
    pub fn new(capacity: usize) -> Self {
        Self {
            targets: Pool::new(capacity),
            uses: OnceLock::new(),
        }
    }

    pub fn trim(&mut self) {
        self.targets.trim();
        self.uses.take();
    }

    pub fn prefetch(&self) {
        prefetch(&self.targets.items, |target| target.index());
    }

    #[inline]
    pub fn get(&self, span: Span) -> &[T] {
        self.targets.get(span)
    }

    /// The way back, if it has been [built](Self::build_uses).
    #[inline]
    pub fn uses(&self) -> Option<&Uses> {
        self.uses.get()
    }

    /// `lists` are the references of all ops, and each target has an index below `index_limit`.
    #[cold]
    pub fn build_uses(
        &self,
        lists: impl Iterator<Item = (Slot<Op>, Span)>,
        index_limit: usize,
    ) -> &Uses {
        self.uses.get_or_init(|| {
            let mut uses = Uses {
                links: Vec::new(),
                heads: Vec::new(),
            };
            if self.targets.items.is_empty() {
                return uses;
            }

            // With some room for what a pass adds.
            let count = self.targets.items.len();
            uses.links.reserve(count + count / 8);
            uses.heads.reserve(index_limit + index_limit / 8);
            uses.heads.resize(index_limit, NO_USE);
            let unused = Link {
                user: Slot::new(std::num::NonZero::<u32>::MAX),
                previous: NO_USE,
                next: NO_USE,
            };
            uses.links.resize(count, unused);
            for (user, span) in lists {
                for (position, &target) in span.range().zip(self.get(span)) {
                    uses.link(position, user, target);
                }
            }
            uses
        })
    }

    /// Adds the references of `user`.
    #[inline]
    pub fn add(&mut self, user: Slot<Op>, targets: &[T]) -> Span {
        let span = self.targets.allocate(targets);
        if let Some(uses) = self.uses.get_mut() {
            for (position, &target) in span.range().zip(targets) {
                uses.link(position, user, target);
            }
        }
        span
    }

    #[inline]
    pub fn remove(&mut self, span: Span) {
        if let Some(uses) = self.uses.get_mut() {
            for (position, &target) in span.range().zip(self.targets.get(span)) {
                uses.unlink(position, target);
            }
        }
        self.targets.free(span);
    }

    /// Changes the reference at `position`, which is one of `user`.
    #[inline]
    pub fn set(&mut self, position: usize, user: Slot<Op>, target: T) {
        let old = std::mem::replace(&mut self.targets.items[position], target);
        if let Some(uses) = self.uses.get_mut() {
            uses.unlink(position, old);
            uses.link(position, user, target);
        }
    }

    /// Makes each reference to `old` one to `new`, which is another. The way back must be built.
    pub fn redirect(&mut self, old: T, new: T) {
        let uses = self.uses.get_mut().expect("the caller has built them");
        let Some(head) = uses.heads.get_mut(old.index()) else {
            return;
        };
        let mut position = std::mem::replace(head, NO_USE) as usize;
        while let Some(&link) = uses.links.get(position) {
            self.targets.items[position] = new;
            uses.link(position, link.user, new);
            position = link.next as usize;
        }
    }
}
