//! Who waits in reserve, who gets which free weapon, and where the reserve comes on.

use watchsim_mordheim::rules::{entry, movement};
use watchsim_mordheim::{Game, Goals, Kit};
use watchsim_tabletop::{Edge, Level, ModelId, ModelSet, Vec2};

use crate::curves::{one_if, ramp};
use crate::goals::Race;
use crate::situation::centre_of;
use crate::view::{Judge, View};

/// Those who could shoot best stay on the table, and the best fighters come on later. Models in `planned` are held
/// back only if there are too few others.
pub(crate) fn hold_back(game: &Game, judge: &Judge, among: ModelSet, count: usize, planned: ModelSet) -> ModelSet {
    let pairing = game.pairing();
    let gifts = game.scenario().registry.gifts.as_ref().map_or(&[][..], |gifts| &gifts.items);
    let is_better_later = |model: ModelId| {
        let kit = game.kit(model);
        let kits =
            (0..gifts.len()).filter(|&it| gifts[it].count > 0).filter_map(|gift| pairing.armed(kit, gift)).chain([kit]);
        let fire = kits.map(|kit| judge.book.combat_value(kit).fire).fold(0.0, f32::max);
        let combat_value = judge.book.combat_value(kit);
        judge.weights.reserve_fighter * combat_value.punch - fire - 0.01 * combat_value.fire
            + one_if(pairing.animals.contains(model))
            - 1e-3 * one_if(pairing.heroes.contains(model))
            - 10.0 * one_if(planned.contains(model))
    };
    among.best(count, is_better_later).collect()
}

/// The weapon and the hands that together add the most.
pub(crate) fn hand_out(game: &Game, judge: &Judge, stock: &[u8]) -> Option<(ModelId, usize)> {
    let (mut best, mut most) = (None, 1e-4);
    for model in game.pairing().roster(judge.side) {
        let shots =
            if game.in_reserve().contains(model) { judge.weights.gift_shots_later } else { judge.weights.gift_shots };
        let value = |kit: Kit| judge.book.combat_value(kit).fire * shots + judge.book.combat_value(kit).punch;
        for weapon in (0..stock.len()).filter(|&weapon| stock[weapon] > 0) {
            let armed = game.pairing().armed(game.kit(model), weapon);
            let gain = armed.map_or(0.0, |kit| value(kit) - value(game.kit(model)));
            // Of two who would gain as much, the weaker fighter has less else to do.
            let gain = gain * (1.0 - 0.01 * judge.combat_value(game, model).punch);
            if gain > most {
                (best, most) = (Some((model, weapon)), gain);
            }
        }
    }
    best
}

/// The reserve comes on together: where it can charge, is not outfought, and is near to where it is wanted.
pub(crate) fn entry_point(view: View, goals: &Goals) -> Option<Vec2> {
    let (game, judge, side, weights) = (view.game, view.judge, view.side(), view.judge.weights);
    let (table, reserve) = (game.layout().table(), game.in_reserve().of(side));
    let reach = reserve.iter().map(|model| movement::full_speed(game, model).0).sum::<f32>() / reserve.len() as f32;
    let friends = centre_of(game, game.on_table().of(side));
    let runners = Race::all(goals, !side).find_map(|race| {
        let middle = centre_of(game, race.models & game.on_table())?;
        Some(race.place.nearest(game.layout(), middle, Default::default()).at)
    });
    let own = Race::all(goals, side).map(|race| race.place);
    let wanted = runners.or(friends).unwrap_or(table.centre());
    let value = |at: Vec2| {
        let (mut prey, mut rivals) = (0.0, 0.0);
        for enemy in view.now.enemies.iter() {
            let gap = enemy.stand.position.at.distance(at) - 1.0;
            let is_open = enemy.stand.position.level == Level::Ground && !game.hidden().contains(enemy.id);
            prey += one_if(is_open) * ramp((reach - 1.0 - gap) / 2.0);
            rivals +=
                view.combat_value(enemy.id).punch * ramp((enemy.reach + 4.0 - gap) / 4.0) * one_if(enemy.reach > 0.0);
        }
        let to_goal = own.clone().map(|place| place.nearest(game.layout(), at, Default::default()).at.distance(at));
        weights.entry_charge * prey.min(3.0)
            - weights.entry_danger * (rivals - 0.7 * judge.punch(game, reserve)).max(0.0)
            - weights.entry_distance * to_goal.fold(at.distance(wanted), f32::min)
    };
    let points = entry::edges(game, side).into_iter().flat_map(|edge: Edge| {
        let near_friends = [-12.0, 0.0, 12.0].map(|aside| wanted + edge.outward().perp() * aside);
        let near_enemies = view.now.enemies.iter().map(|it| it.stand.position.at);
        near_friends
            .into_iter()
            .chain(near_enemies.filter(move |&at| edge.inset(table, at) < reach))
            .map(move |at| edge.foot(table, table.nearest(at)))
    });
    points.map(|at| (value(at), at)).max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, at)| at)
}
