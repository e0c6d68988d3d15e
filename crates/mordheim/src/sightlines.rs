//! Remembers how well the two sides see each other until one of them moves. A shot is otherwise traced three times: to
//! decide on standing still, to pick the target, and to check the order.

use std::cell::Cell;

use watchsim_tabletop::{MAX_MODELS, ModelId, ModelSet, Sight};

/// One model's view of its enemies, by their slots.
#[derive(Clone, Copy, Debug, Default)]
struct View {
    known: u64,
    blocked: u64,
    covered: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Sightlines {
    views: [Cell<View>; 2 * MAX_MODELS],
    /// Those whose views hold anything.
    viewers: Cell<ModelSet>,
    /// The last viewer and target asked about, and the models between them, standing or not.
    screened: Cell<Option<(ModelId, ModelId, ModelSet)>>,
}

impl Sightlines {
    pub(crate) fn new() -> Self {
        Self { views: std::array::from_fn(|_| Cell::default()), viewers: Cell::default(), screened: Cell::default() }
    }

    /// What `trace` gives, or gave when last asked. Tests check every answer against a fresh one.
    #[inline]
    pub(crate) fn cached(&self, viewer: ModelId, target: ModelId, trace: impl Fn() -> Sight) -> Sight {
        if viewer.is_neutral() || target.is_neutral() {
            return trace();
        }
        let (cell, bit) = (&self.views[viewer.index()], 1 << target.slot());
        let (view, is_enemy) = (cell.get(), viewer.side() != target.side());
        if is_enemy && view.known & bit != 0 {
            let unblocked = if view.covered & bit != 0 { Sight::Cover } else { Sight::Clear };
            let sight = if view.blocked & bit != 0 { Sight::Blocked } else { unblocked };
            debug_assert_eq!(sight, trace(), "a line of sight is forgotten when either end moves");
            return sight;
        }
        let sight = trace();
        if is_enemy {
            let noting = |slots: u64, kind| slots & !bit | if sight == kind { bit } else { 0 };
            let (blocked, covered) = (noting(view.blocked, Sight::Blocked), noting(view.covered, Sight::Cover));
            cell.set(View { known: view.known | bit, blocked, covered });
            self.viewers.set(self.viewers.get() | viewer);
        }
        sight
    }

    /// The same for the models in the way, which any move may change.
    #[inline]
    pub(crate) fn cached_screens(&self, viewer: ModelId, target: ModelId, find: impl Fn() -> ModelSet) -> ModelSet {
        let last = self.screened.get().filter(|last| (last.0, last.1) == (viewer, target));
        let screens = last.map_or_else(find, |last| last.2);
        self.screened.set(Some((viewer, target, screens)));
        screens
    }

    #[inline]
    pub(crate) fn forget(&mut self, moved: ModelId) {
        self.screened.set(None);
        let Some(side) = moved.owner() else { return };
        self.views[moved.index()].get_mut().known = 0;
        *self.viewers.get_mut() -= moved;
        for viewer in self.viewers.get().of(!side) {
            self.views[viewer.index()].get_mut().known &= !(1 << moved.slot());
        }
    }
}
