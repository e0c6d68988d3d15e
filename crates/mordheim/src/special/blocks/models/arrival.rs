//! Putting guests, neutrals and reserves on the table where no player picks the place.

use watchsim_settings::DiceExpr;
use watchsim_tabletop::{Base, COMPASS, Inches, ModelId, ModelSet, Position, Rect, Roll, Side, Stand, Stream, Vec2};
use watchsim_warriors::Body;

use super::knobs::Start;
use crate::region::Site;
use crate::rules::{hiding, movement};
use crate::special::blocks::events::Cause;
use crate::special::blocks::limits::{self, Limit};
use crate::special::blocks::{Blocks, state_mut};
use crate::{Event, Game, Moment, Referee, Region, Zone};

/// How many random points are tried for a party.
const TRIES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::special::blocks) enum Who {
    Table(usize),
    Reserve(Side),
}

impl Who {
    pub(in crate::special::blocks) fn name(self, blocks: &Blocks) -> &'static str {
        match self {
            Self::Table(table) => blocks.models[table].name,
            Self::Reserve(Side::Attacker) => "attacker_reserve",
            Self::Reserve(Side::Defender) => "defender_reserve",
        }
    }
}

#[derive(Debug)]
pub(in crate::special::blocks) struct Arrival {
    pub who: Who,
    pub count: Option<DiceExpr>,
    pub regions: Vec<Region>,
    pub gap: Inches,
    pub may_charge: bool,
}

/// Everyone is absent but for the guests who set up with their side.
pub(super) fn muster(blocks: &Blocks, referee: &mut Referee) {
    for (models, &all) in blocks.models.iter().zip(&referee.game.pairing.extras) {
        referee.game.abilities.absent |= all;
        if models.knobs.starts == Start::OnTable && models.start.is_none() {
            for side in Side::BOTH {
                let count = referee.dice.for_side(side, models.dice).throw(models.knobs.count) as usize;
                referee.game.abilities.absent -= all.of(side).iter().take(count).collect::<ModelSet>();
            }
        }
    }
}

/// The free, dry place nearest to `wish` that `accepts` agrees to.
fn room_at(game: &Game, model: ModelId, wish: Vec2, accepts: impl Fn(Stand) -> bool) -> Option<Position> {
    let base = game.base(model);
    let wish = game.layout.ground(game.layout.table().grown(-base.radius()).nearest(wish));
    movement::room_near(game, model, wish, |position| {
        !game.layout.is_in_water(Stand { position, base }) && accepts(Stand { position, base })
    })
}

fn set_down(referee: &mut Referee, model: ModelId, at: Position, site: Option<Site>) {
    let game = &mut referee.game;
    if game.absent().contains(model) {
        let boost = game.body(model).boost;
        game.models[model].body = Body::fresh(game.warrior(model));
        game.models[model].body.boost = boost;
    }
    (game.abilities.absent, game.in_reserve) = (game.absent() - model, game.in_reserve - model);
    game.put(model, at);
    let piece = site.and_then(|site| site.piece).map(|id| game.layout.piece(id).rect);
    let home = Zone::Around { rect: piece.unwrap_or(Rect::around(at.at, Vec2::ZERO)), range: Inches::ZERO };
    state_mut(referee).models.homes.push((model, home));
}

/// They are there before either side sets up.
pub(super) fn place_at_the_start(blocks: &Blocks, referee: &mut Referee) {
    for (models, &all) in blocks.models.iter().zip(&referee.game.pairing.extras) {
        let Some(region) = &models.start else { continue };
        let mut dice = referee.dice.for_game(models.dice);
        for party in [all.of(Side::Attacker), all.of(Side::Defender), all & ModelSet::NEUTRALS] {
            for model in party.iter().take(dice.throw(models.knobs.count) as usize) {
                let game = &referee.game;
                let mut tries = (0..TRIES).filter_map(|_| {
                    let site = region.random_site(game, &mut dice)?;
                    let wish = region.random_point(game, site, &mut dice)?;
                    Some((site, room_at(game, model, wish, |it| region.holds(game, it.position.at, it.base))?))
                });
                let Some((site, at)) = tries.next() else {
                    limits::reach(referee, Limit::Room.of(models.name));
                    continue;
                };
                set_down(referee, model, at, Some(site));
                referee.tell(Event::Deploy { model, at });
                if models.knobs.hidden {
                    referee.game.hidden |= model;
                    referee.tell(Event::Hide { model });
                }
            }
        }
    }
}

/// Those who come together stand together, about one random point.
pub(in crate::special::blocks) fn bring_on(
    blocks: &Blocks,
    referee: &mut Referee,
    arrival: &Arrival,
    cause: Cause,
    dice: &mut Stream,
) {
    let game = &referee.game;
    let (waiting, usual) = match arrival.who {
        Who::Reserve(side) => (game.in_reserve.of(side), None),
        Who::Table(table) => (game.pairing.extras[table] & game.absent(), Some(blocks.models[table].knobs.count)),
    };
    let all = if let Who::Table(table) = arrival.who { game.pairing.extras[table] } else { waiting };
    let region = arrival.regions.get(dice.below(arrival.regions.len() as u32) as usize);
    let mut arrived = ModelSet::EMPTY;
    for party in
        [all.of(Side::Attacker), all.of(Side::Defender), all & ModelSet::NEUTRALS].into_iter().filter(|it| it.any())
    {
        let count = arrival.count.or(usual).map_or(party.len(), |count| dice.throw(count).max(0) as usize);
        if count > (party & waiting).len() && usual.is_some() {
            limits::reach(referee, Limit::Models.of(arrival.who.name(blocks)));
        }
        let mut place = None;
        for model in (party & waiting).iter().take(count) {
            let game = &referee.game;
            let shunned = cause.models.unwrap_or(game.hostile_to(model)) & game.on_table();
            let is_clear = |stand: Stand| {
                arrival.gap == Inches::ZERO
                    || game.crowd.within(stand, arrival.gap - Inches::HAIR * 2.0, shunned).is_empty()
            };
            let accepts = |site: Option<Site>, stand: Stand| {
                let is_outside_its_piece = || {
                    site.and_then(|it| it.piece)
                        .is_none_or(|id| !game.layout.piece(id).rect.contains(stand.position.at))
                };
                is_clear(stand)
                    && region
                        .map_or_else(is_outside_its_piece, |region| region.holds(game, stand.position.at, stand.base))
            };
            let beside_the_last =
                place.and_then(|(site, wish)| Some((site, wish, room_at(game, model, wish, |it| accepts(site, it))?)));
            let found = beside_the_last.or_else(|| {
                (0..TRIES).find_map(|_| {
                    let (site, wish) = draw_point(game, region, cause, arrival.gap, dice)?;
                    Some((site, wish, room_at(game, model, wish, |it| accepts(site, it))?))
                })
            });
            let Some((site, wish, at)) = found else {
                limits::reach(referee, Limit::Room.of(arrival.who.name(blocks)));
                break;
            };
            place = Some((site, wish));
            set_down(referee, model, at, site);
            referee.game.actions.moved |= model;
            referee.tell(Event::Arrive { model, at });
            arrived |= model;
        }
    }
    if !arrival.may_charge {
        state_mut(referee).models.unready |= arrived;
    }
    referee.notify(Moment::Arrived(arrived));
    hiding::seek(referee, arrived);
}

/// A random point of the region or, with none, just outside the piece or beside the model that is the cause.
fn draw_point(
    game: &Game,
    region: Option<&Region>,
    cause: Cause,
    gap: Inches,
    dice: &mut Stream,
) -> Option<(Option<Site>, Vec2)> {
    if let Some(region) = region {
        let site = region.random_site(game, dice)?;
        return Some((Some(site), region.random_point(game, site, dice)?));
    }
    let (way, across) = (COMPASS[dice.below(COMPASS.len() as u32) as usize], 2.0 * Base::Small.radius());
    match cause.site.and_then(|site| site.piece) {
        Some(piece) => {
            let rect = game.layout.piece(piece).rect;
            Some((cause.site, rect.grown(across).nearest(rect.centre() + way * rect.size().length())))
        }
        None => Some((None, game.position(cause.models?.first()?).at + way * (gap.0 + 2.0 * across))),
    }
}
