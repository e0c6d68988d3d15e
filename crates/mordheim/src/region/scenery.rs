//! What zones do to the terrain: slow ground, and where random pieces lie.

use watchsim_settings::{DiceExpr, Fault, Faults, Knob, Section, Settings, choice, knobs, same_name};
use watchsim_tabletop::{DIFFICULT, Kind, MAX_PIECES, Rect, Scatter, TerrainPlan, move_cost};

use super::knobs::ZoneKnobs;
use super::{Part, Region};
use crate::names::Tables;

const MOST_ZONES: usize = 64;
const MOST_GROUPS: usize = 16;

choice! {
    /// A kind of piece that can be placed at random.
    pub enum Scattered {
        Wood = "wood",
        Ruin = "ruin",
        Hill = "hill",
        Wall = "wall",
        Building = "building",
        Marsh = "marsh",
    }
}

impl Scattered {
    fn kind(self) -> Kind {
        *Kind::ALL.iter().find(|kind| kind.name() == self.name()).expect("each is a kind of piece")
    }
}

knobs! {
    /// Random pieces of one kind, in a part of the table.
    pub(super) struct SceneryKnobs {
        /// What the pieces are.
        kind: Scattered = Scattered::Ruin => Knob::harness().creates()
            .worded("These are {woods|ruins|hills|walls|buildings|marshes}."),
        /// How many each layout has, besides those of `[terrain]`. With none it adds none, but keeps those in its zone.
        count: Option<DiceExpr> = None => Knob::rule().range(0.0, 60.0).explore(1.0, 10.0)
            .worded("Place {} at random."),
        /// The zone that they lie in: a rectangle, a strip, or a list of them.
        r#in: String = "table".to_owned() => Knob::harness()
            .worded("They lie within the {}."),
        /// How many inches of a move each inch of a marsh costs.
        move_cost: f32 = DIFFICULT => move_cost().only_if("kind", &["marsh"])
            .worded("Moving through one costs {} times as much."),
    }
}

fn groups(settings: &Settings) -> impl Iterator<Item = SceneryKnobs> {
    let names = settings.tables("scenery").into_iter().take(MOST_GROUPS);
    names.map(|name| SceneryKnobs::read(settings, &format!("scenery.{name}")))
}

pub(super) fn is_scattered_in(settings: &Settings, zone: &str) -> bool {
    groups(settings).any(|group| same_name(&group.r#in, zone))
}

/// Whether any layout could have a piece of that kind.
pub(super) fn may_have(settings: &Settings, terrain: &TerrainPlan, kind: Kind) -> bool {
    terrain.has(kind)
        || terrain.scatters(kind)
        || groups(settings).any(|it| it.kind.kind() == kind && it.count.is_some())
}

/// The rectangles that a zone is made of.
fn rectangles(settings: &Settings, key: &str, region: &Region) -> Result<Vec<Rect>, Fault> {
    let rectangle = |part: &Part| match *part {
        Part::Shape { zone: crate::Zone::Around { range, .. }, .. } if range.0 > 0.0 => None,
        Part::Shape { zone, .. } if !region.outside => Some(zone.bounds()),
        _ => None,
    };
    region.parts.iter().map(rectangle).collect::<Option<_>>().ok_or_else(|| {
        let cause = format!("terrain is made of rectangles, and `{}` is not", region.name);
        settings.fault(key, cause, "use a rectangle, a strip or a list of them, without `outside`")
    })
}

/// Checks every zone, and adds the slow ground and the random pieces that the scenario asks for.
pub(crate) fn shape_terrain(settings: &Settings, mut plan: TerrainPlan) -> Result<TerrainPlan, Faults> {
    let mut faults = Faults::new();
    let (zones, groups) = (
        Tables::read(settings, "zones", MOST_ZONES, &mut faults),
        Tables::read(settings, "scenery", MOST_GROUPS, &mut faults),
    );
    for (name, key) in zones.iter() {
        let region = faults.keep(Region::named(settings, &plan, &key, name));
        if let Some((region, cost)) = region.zip(ZoneKnobs::read(settings, &key).cost()) {
            for rect in faults.keep(rectangles(settings, &key, &region)).unwrap_or_default() {
                plan.add_slow_ground(name, rect, cost);
            }
        }
    }
    faults = faults.or(Faults::new())?;
    for (_, prefix) in groups.iter() {
        let (knobs, key) = (SceneryKnobs::read(settings, &prefix), format!("{prefix}.in"));
        let (kind, count) = (knobs.kind.kind(), knobs.count);
        let within = Region::named(settings, &plan, &key, &knobs.r#in).and_then(|it| rectangles(settings, &key, &it));
        let is_confined = plan.groups.iter().any(|it| it.kind == kind && it.count.is_none());
        if count.is_none() && (!plan.scatters(kind) || is_confined) {
            let cause =
                format!("this has no `count`, and `[terrain]` scatters no {kind} that it could keep in its zone");
            faults.push(settings.fault(&prefix, cause, "give it a `count`"));
        }
        let move_cost = if kind == Kind::Marsh { knobs.move_cost } else { DIFFICULT };
        plan.groups.extend(faults.keep(within).map(|within| Scatter { kind, count, within, move_cost }));
    }
    if plan.most_pieces() > MAX_PIECES {
        let cause = format!("that makes up to {} pieces, and the limit is {MAX_PIECES}", plan.most_pieces());
        faults.push(settings.fault(if groups.names.is_empty() { "zones" } else { "scenery" }, cause, "ask for fewer"));
    }
    let plan = faults.or(plan)?;
    match plan.crowded_group().and_then(|number| groups.iter().nth(number)) {
        Some((_, prefix)) => {
            let (cause, remedy) =
                ("so many pieces do not fit in their zone, 2\" apart", "enlarge it, or ask for fewer");
            Err(settings.fault(&format!("{prefix}.count"), cause, remedy).into())
        }
        None => Ok(plan),
    }
}
