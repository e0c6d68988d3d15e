//! Finds the few rectangles that could matter to a query, without looking at the rest.

use glam::Vec2;

use crate::Rect;

/// Strips are two inches wide, which covers the largest table.
const STRIPS: usize = 64;

/// For one strip of the table, which of 64 rectangles begin by its end and which end after its start.
#[derive(Clone, Copy, Debug, Default)]
struct Strip {
    begun: u64,
    unfinished: u64,
}

#[derive(Clone, Debug)]
struct Page {
    columns: [Strip; STRIPS],
    rows: [Strip; STRIPS],
}

#[derive(Clone, Debug)]
pub(crate) struct RectIndex {
    pages: Vec<Page>,
}

#[inline]
fn strips(point: Vec2) -> [usize; 2] {
    (point * 0.5).max(Vec2::ZERO).min(Vec2::splat((STRIPS - 1) as f32)).to_array().map(|strip| strip as usize % STRIPS)
}

impl RectIndex {
    pub(crate) fn new(rects: impl Iterator<Item = Rect>) -> Self {
        let blank = Page { columns: [Strip::default(); STRIPS], rows: [Strip::default(); STRIPS] };
        let mut pages = vec![blank.clone()];
        for (number, rect) in rects.enumerate() {
            pages.resize(number / 64 + 1, blank.clone());
            let (page, bit) = (&mut pages[number / 64], 1 << (number % 64));
            let (first, last) = (strips(rect.min), strips(rect.max));
            for (axis, strips) in [&mut page.columns, &mut page.rows].into_iter().enumerate() {
                strips[first[axis]..].iter_mut().for_each(|strip| strip.begun |= bit);
                strips[..=last[axis]].iter_mut().for_each(|strip| strip.unfinished |= bit);
            }
        }
        Self { pages }
    }

    /// The numbers of all rectangles that meet `area`, and perhaps of some that come close.
    #[inline]
    pub(crate) fn near(&self, area: Rect) -> Near<'_> {
        let mut near = Near { pages: &self.pages, page: 0, first: strips(area.min), last: strips(area.max), found: 0 };
        near.found = near.on(&self.pages[0]);
        near
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Near<'a> {
    pages: &'a [Page],
    page: usize,
    first: [usize; 2],
    last: [usize; 2],
    found: u64,
}

impl Near<'_> {
    #[inline]
    fn on(&self, page: &Page) -> u64 {
        let columns = page.columns[self.last[0] % STRIPS].begun & page.columns[self.first[0] % STRIPS].unfinished;
        columns & page.rows[self.last[1] % STRIPS].begun & page.rows[self.first[1] % STRIPS].unfinished
    }
}

impl Iterator for Near<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.found == 0 {
            self.page += 1;
            self.found = self.on(self.pages.get(self.page)?);
        }
        let bit = self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(self.page * 64 + bit)
    }
}
