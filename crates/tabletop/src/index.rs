//! Finds the few rectangles that could matter to a query, without looking at the rest.

use glam::Vec4;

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
    /// Most layouts need only one.
    first: Page,
    further: Vec<Page>,
}

/// The strips of its west, south, east and north sides.
#[inline(always)]
fn strips(rect: Rect) -> [usize; 4] {
    // Adding 2 to the 23rd leaves a number's nearest whole in the low bits, far faster than a cast.
    const ROUNDER: f32 = 8_388_608.0;
    let sides = Vec4::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y) * 0.5;
    let whole = sides.max(Vec4::ZERO).min(Vec4::splat((STRIPS - 1) as f32)) + ROUNDER;
    let strip = |side: f32| side.to_bits() as usize % STRIPS;
    [strip(whole.x), strip(whole.y), strip(whole.z), strip(whole.w)]
}

impl RectIndex {
    /// A `None` takes up its number and is never found.
    pub(crate) fn new(rects: impl Iterator<Item = Option<Rect>>) -> Self {
        let blank = Page { columns: [Strip::default(); STRIPS], rows: [Strip::default(); STRIPS] };
        let mut pages = vec![blank.clone()];
        for (number, rect) in rects.enumerate().filter_map(|(number, rect)| Some((number, rect?))) {
            pages.resize(number / 64 + 1, blank.clone());
            let (page, bit) = (&mut pages[number / 64], 1 << (number % 64));
            let sides = strips(rect);
            for (axis, strips) in [&mut page.columns, &mut page.rows].into_iter().enumerate() {
                strips[sides[axis]..].iter_mut().for_each(|strip| strip.begun |= bit);
                strips[..=sides[axis + 2]].iter_mut().for_each(|strip| strip.unfinished |= bit);
            }
        }
        Self { first: pages.remove(0), further: pages }
    }

    /// The numbers of all rectangles that meet `area`, and perhaps of some that come close.
    #[inline(always)]
    pub(crate) fn near(&self, area: Rect) -> Near<'_> {
        let sides = strips(area);
        Near { found: self.first.meeting(sides), first_number: 0, further: &self.further, sides }
    }
}

impl Page {
    #[inline(always)]
    fn meeting(&self, [west, south, east, north]: [usize; 4]) -> u64 {
        let columns = self.columns[east % STRIPS].begun & self.columns[west % STRIPS].unfinished;
        columns & self.rows[north % STRIPS].begun & self.rows[south % STRIPS].unfinished
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Near<'a> {
    found: u64,
    first_number: usize,
    further: &'a [Page],
    sides: [usize; 4],
}

impl Near<'_> {
    /// True only if there is surely nothing to find.
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.found == 0 && self.further.is_empty()
    }
}

impl Iterator for Near<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.found == 0 {
            let page;
            (page, self.further) = self.further.split_first()?;
            (self.found, self.first_number) = (page.meeting(self.sides), self.first_number + 64);
        }
        let bit = self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(self.first_number + bit)
    }
}
