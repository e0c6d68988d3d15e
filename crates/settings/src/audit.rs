//! The mistakes in a game's declarations that only the whole schema shows.

use crate::in_force::{prints_as, tables_above};
use crate::names::{join, split_last};
use crate::{Declaration, Fault, Faults, Schema, parse, wording};

impl Schema {
    /// Finds each condition that names no knob or a value that its knob cannot have, each circle of conditions, and
    /// each default or range worth exploring that is not legal. For a game's tests.
    pub fn check(&self) -> Result<(), Faults> {
        let mut faults = Faults::new();
        let needs: Vec<Vec<usize>> = self.declarations().iter().map(|it| self.needs(it, &mut faults)).collect();
        let mut is_done = vec![false; needs.len()];
        for (index, declaration) in self.declarations().iter().enumerate() {
            self.find_circles(&needs, &mut vec![index], &mut is_done, &mut faults);
            let Declaration { key, knob, ty, default, .. } = declaration;
            let (min, max) = knob.range.unwrap_or((f64::MIN, f64::MAX));
            if knob.explore.is_some_and(|(low, high)| !(min <= low && low <= high && high <= max)) {
                faults.push(Fault::unplaced(format!("`{key}` explores values that are not legal"), "narrow `explore`"));
            }
            let (fields, _) = wording::fields(knob.wording.unwrap_or_default());
            let mut counts = fields.into_iter().map(|(_, field)| wording::alternatives(field, '|').count());
            if counts.any(|count| count != 1 && count != declaration.choices().len().max(2)) {
                faults.push(Fault::unplaced(format!("the wording of `{key}` misfits its values"), "word each of them"));
            }
            if !parse::in_range(default, ty, knob) {
                faults.push(Fault::unplaced(format!("the default of `{key}` is outside its range"), "change either"));
            }
        }
        faults.or(())
    }

    /// The knobs that decide whether this one is in force.
    fn needs(&self, declaration: &Declaration, faults: &mut Faults) -> Vec<usize> {
        let key = &declaration.key;
        let switches = tables_above(key).filter(|&table| self.switched.contains(table));
        let switches = switches.map(|table| join(table, "enabled")).filter(|switch| switch != key);
        let mut needs: Vec<usize> = switches.filter_map(|switch| Some(self.resolve(&switch)?.1)).collect();
        let blame = |fault: Fault| Fault::unplaced(format!("a condition of `{key}`: {}", fault.cause), fault.remedy);
        let conditions = declaration.knob.conditions.iter();
        for (condition, named) in conditions.flat_map(|it| it.keys_from(split_last(key).0).map(move |key| (it, key))) {
            let found = self.find_knob(&named);
            let Some((_, knob)) = faults.keep(found.map_err(blame)) else { continue };
            needs.push(knob);
            for listed in &condition.values {
                let parsed = faults.keep(self.declarations()[knob].parse(listed).map_err(blame));
                if let Some(value) = parsed.filter(|value| !prints_as(value, listed)) {
                    faults
                        .push(blame(Fault::unplaced(format!("`{listed}` never matches"), format!("write `{value}`"))));
                }
            }
        }
        needs
    }

    /// Searches on from the last knob of `path`.
    fn find_circles(&self, needs: &[Vec<usize>], path: &mut Vec<usize>, is_done: &mut [bool], faults: &mut Faults) {
        let Some((&knob, before)) = path.split_last() else { return };
        if let Some(start) = before.iter().position(|&earlier| earlier == knob) {
            let keys: Vec<&str> = path[start..].iter().map(|&it| self.declarations()[it].key.as_str()).collect();
            let cause = format!("conditions go round in a circle: {}", keys.join(" -> "));
            faults.push(Fault::unplaced(cause, "remove one"));
        } else if !std::mem::replace(&mut is_done[knob], true) {
            for &next in &needs[knob] {
                path.push(next);
                self.find_circles(needs, path, is_done, faults);
                path.pop();
            }
        }
    }
}
