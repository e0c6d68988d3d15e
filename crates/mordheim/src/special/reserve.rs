//! Reserves: the part of a warband that starts off the table (The Watchtower, "Warbands" and "The Beacon"; rulebook,
//! "Surprise Attack").

use serde_json::{Value, json};
use watchsim_settings::{Faults, Knob, Schema, Settings, Unit, choice, knobs};
use watchsim_tabletop::{BySide, D6, Edge, ModelId, ModelSet, Roll, Side, Target, TerrainPlan, surprise};

use crate::pairing::share_of;
use crate::replay::{id, name};
use crate::rules::entry::{Edges, entry_near, is_entry};
use crate::rules::{deployment, hiding};
use crate::special_rule::{declare_by_side, enabled_by_side, sides_with};
use crate::{
    Event, Game, Illegal, Moment, Narrator, Pairing, Phase, Purpose, Referee, Registry, RuleEvent, Scenario, Signal,
    SpecialRule, Status, Turn,
};

const LUCK: &str = "arrivals";

choice! {
    /// How the share held back is counted.
    enum Split {
        /// Of all the models together.
        Pooled = "pooled",
        /// Of the heroes, and of the rest, each rounded up.
        ByRank = "by-rank",
    }

    /// How a reserve is picked.
    enum Picking {
        /// The player picks a share of the warband.
        Player = "player",
        /// Each Hero and Henchman group rolls a D6.
        Roll = "roll",
        /// The player picks so many `starters`, and the rest are held back.
        AllBut = "all-but",
        /// The player picks models until they make up a `share` of the warband's rating.
        Rating = "rating",
    }

    /// How a reserve's edge is settled.
    enum Entry {
        /// The player picks, for each model.
        Chosen = "chosen",
        /// One D6 each turn for all who arrive.
        Rolled = "rolled",
    }

    /// The signal that calls a reserve.
    enum Call {
        /// The beacon is lit.
        Beacon = "beacon",
        /// The attackers are spotted.
        Alarm = "alarm",
        /// The game begins.
        Start = "start",
        /// An event has an `arrive` for it.
        Event = "event",
    }
}

knobs! {
    /// A side's reserve.
    struct ReserveKnobs {
        /// Whether part of the warband starts off the table.
        enabled: bool = false => Knob::rule(),
        /// How the reserve is picked.
        picked_by: Picking = Picking::Player => Knob::harness()
            .worded("{|||That share is of the warband's rating.}"),
        /// What a Hero or Henchman group needs to start on the table. If all fail, the leader starts.
        starts_on: u8 = 4 => Knob::rule().unit(Unit::Roll).range(1.0, 7.0).explore(2.0, 6.0).step(1.0)
            .only_if("picked_by", &["roll"])
            .worded("Each of the {side}'s Heroes and henchman groups starts on the table on a roll of {}."),
        /// The most models that start on the table, besides any guests.
        starters: u8 = 4 => Knob::rule().unit(Unit::Models).range(0.0, 64.0).explore(1.0, 10.0).step(1.0)
            .only_if("picked_by", &["all-but"])
            .worded("{} of the {side}'s models start on the table."),
        /// The share of the warband that is held back, rounded up. The player chooses who.
        share: f32 = 0.5 => Knob::rule().unit(Unit::Share).range(0.0, 1.0).explore(0.1, 0.8).step(0.1)
            .only_if("picked_by", &["player", "rating"])
            .worded("The {side} holds {} of his warband in reserve, rounded up."),
        /// How that share is counted.
        split: Split = Split::Pooled => Knob::reading().only_if("picked_by", &["player"])
            .worded("{|Heroes and the rest are counted apart.}"),
        /// What calls the reserve.
        called_by: Call = Call::Beacon => Knob::harness()
            .worded("The reserve is called {when the beacon is lit|when the attackers are spotted|as the game \
                     begins|by an event}."),
        /// How many of its own turns the reserve waits once called.
        delay: u8 = 0 => Knob::rule().unit(Unit::Turns).range(0.0, 200.0).explore(0.0, 4.0).step(1.0)
            .worded("The {side}'s reserve waits {} {turn/turns} once it is called."),
        /// What each Hero or Henchman group then needs, each turn, to arrive. With 1 they all come at once.
        arrives_on: u8 = 1 => Knob::rule().unit(Unit::Roll).range(1.0, 6.0).explore(1.0, 6.0).step(1.0)
            .worded("Each Hero or henchman group of the {side}'s reserve arrives on a roll of {}, tried each turn."),
        /// Whether Rout tests may be taken on the Leadership of a leader who has yet to arrive.
        leader_leads: bool = false => Knob::reading().only_if("../rout.enabled", &["true"])
            .worded("{A leader in reserve lends his Leadership to Rout tests.|}"),
        /// How the edge that it moves on from is settled.
        entry: Entry = Entry::Chosen => Knob::harness()
            .worded("{|One D6 each turn picks the edge for all who arrive.}"),
        /// The edge for a roll of 1. A 2-3 is one flank, a 4-5 the other, and a 6 the opposite edge.
        first_edge: Edge = Edge::South => Knob::harness().only_if("entry", &["rolled"])
            .worded("A 1 is the {} edge, 2-3 and 4-5 are the flanks, and a 6 is the opposite edge."),
        /// The table edges that it may move on from.
        edges: Vec<Edge> = Edge::ALL.to_vec() => Knob::rule().only_if("entry", &["chosen"])
            .worded("The {side}'s reserve may move on from these edges: {}."),
    }
}

#[derive(Debug)]
pub struct Reserve(BySide<Option<ReserveKnobs>>);

#[derive(Clone, Debug, Default)]
pub struct ReserveState {
    /// The first of a side's own turns in which its reserve had been called.
    called: BySide<Option<Turn>>,
    /// The edge rolled for this turn's arrivals.
    rolled_edge: Option<Edge>,
    /// How many models events have called that have yet to come, and whether those may not charge as they do.
    summons: BySide<(usize, bool)>,
    /// Those who have come on in this turn and may not charge.
    unready: ModelSet,
}

impl SpecialRule for Reserve {
    type State = ReserveState;

    fn declare(schema: &mut Schema) {
        declare_by_side::<ReserveKnobs>(schema, "reserve");
    }

    fn read(settings: &Settings, _: &TerrainPlan) -> Result<Option<Self>, Faults> {
        Ok(enabled_by_side(settings, "reserve").map(Self))
    }

    fn register(&self, registry: &mut Registry) {
        let rolls = |knobs: &ReserveKnobs| knobs.arrives_on > 1 || knobs.picked_by == Picking::Roll;
        registry.luck.extend(sides_with(&self.0).any(|(_, knobs)| rolls(knobs)).then_some(LUCK));
        registry.awaited.extend(sides_with(&self.0).map(|(side, knobs)| knobs.signal(side)));
    }

    fn check(&self, scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
        let mut faults = Faults::new();
        for (side, knobs) in sides_with(&self.0) {
            let mut refuse = |key: &str, cause: &str, remedy: &str| {
                faults.push(settings.fault(&format!("{side}.reserve.{key}"), format!("the {side} {cause}"), remedy));
            };
            if knobs.entry == Entry::Chosen && knobs.edges.is_empty() {
                refuse("edges", "has a reserve with no edge to come on from", "name at least one");
            }
            if knobs.called_by == Call::Event && !scenario.registry.signals.contains(&event_signal(side)) {
                refuse(
                    "called_by",
                    "has a reserve that no event calls",
                    &format!("give an event `arrive.models = \"{side}-reserve\"`"),
                );
            }
            if scenario.pairings.iter().any(|pairing| self.held_back(pairing, side) == pairing.roster(side).len()) {
                refuse(
                    if knobs.picked_by == Picking::AllBut { "starters" } else { "share" },
                    "would have nobody on the table",
                    "hold back fewer",
                );
            }
        }
        faults.or(())
    }

    fn notes(&self, scenario: &Scenario, notes: &mut Vec<String>) {
        for (side, knobs) in sides_with(&self.0) {
            let is_given = scenario.registry.signals.contains(&knobs.signal(side));
            let note = match knobs.called_by {
                Call::Beacon if !is_given => "never arrives: it waits for a beacon, and there is none",
                _ if knobs.delay >= scenario.sequence.turn_limit => "never arrives: its `delay` outlasts `turn_limit`",
                Call::Beacon if side == Side::Attacker => "is called by the defender's beacon; see its `called_by`",
                Call::Alarm if !is_given => "is called at once: the defenders start alert, so there is no alarm",
                _ => continue,
            };
            notes.push(format!("The {side}'s reserve {note}."));
        }
    }

    fn held_back(&self, pairing: &Pairing, side: Side) -> usize {
        self.0[side].iter().flat_map(|knobs| knobs.quotas(pairing, side)).map(|(_, count)| count).sum()
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        match moment {
            Moment::TurnEnd => referee.game.state_mut::<Self>().unready = ModelSet::EMPTY,
            Moment::BeforeDeployment => sides_with(&self.0).for_each(|(side, knobs)| knobs.hold_back(referee, side)),
            Moment::PhaseStart(Phase::Movement) => {
                self.0[referee.game.active].iter().for_each(|it| it.bring_on(referee))
            }
            _ => {}
        }
    }

    #[inline]
    fn affects(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        let of_side = |(side, knobs): (Side, &ReserveKnobs)| match status {
            Status::MayNotCharge => game.state::<Self>().unready,
            Status::Expected if knobs.due(game, side).is_some() => game.in_reserve.of(side),
            Status::LeadsFromOffTable if knobs.leader_leads => game.in_reserve.of(side),
            // Where the dice pick the reserve, more may start than the zone can hold.
            Status::MayWaitForRoom if knobs.picked_by == Picking::Roll && game.on_table().of(side).any() => {
                among.of(side)
            }
            _ => ModelSet::EMPTY,
        };
        sides_with(&self.0).map(of_side).fold(ModelSet::EMPTY, |all, some| all | some)
    }

    fn entry_edges(&self, game: &Game, side: Side, edges: &mut Edges) {
        let is_open = |edge: &Edge| match &self.0[side] {
            Some(knobs) if knobs.entry == Entry::Chosen => knobs.edges.contains(&game.facing(*edge)),
            Some(_) => game.state::<Self>().rolled_edge == Some(*edge),
            None => false,
        };
        edges.extend(Edge::ALL.iter().copied().filter(is_open));
    }

    fn awaiting(&self, game: &Game, signal: Signal) -> ModelSet {
        let waiting = sides_with(&self.0).filter(|&(side, knobs)| knobs.signal(side) == signal);
        waiting.fold(ModelSet::EMPTY, |all, (side, _)| all | game.in_reserve.of(side))
    }
}

impl ReserveKnobs {
    fn signal(&self, side: Side) -> Signal {
        if self.called_by == Call::Event { event_signal(side) } else { Signal(self.called_by.name()) }
    }

    /// The parts of the warband that are each split, and how many of each are held back.
    fn quotas(&self, pairing: &Pairing, side: Side) -> [(ModelSet, usize); 2] {
        let roster = pairing.roster(side) - pairing.guests;
        match self.picked_by {
            Picking::AllBut => {
                return [(roster, roster.len().saturating_sub(self.starters.into())), Default::default()];
            }
            // At least the dearest one is needed to make up any share.
            Picking::Rating => return [(roster, usize::from(self.share > 0.0)), Default::default()],
            Picking::Player | Picking::Roll => {}
        }
        let first = if self.split == Split::ByRank { roster & pairing.heroes } else { roster };
        let share = if self.picked_by == Picking::Player { self.share } else { 0.0 };
        [first, roster - first].map(|part| (part, share_of(part.len(), share)))
    }

    /// The turn from which the reserve moves on, once it has been called.
    fn due(&self, game: &Game, side: Side) -> Option<Turn> {
        let called = match self.called_by {
            Call::Start => Turn(1),
            Call::Alarm if !game.scenario.registry.signals.contains(&self.signal(side)) => Turn(1),
            Call::Event if game.state::<Reserve>().summons[side].0 == 0 => return None,
            _ => game.signalled(self.signal(side))?,
        };
        Some(Turn(game.state::<Reserve>().called[side].unwrap_or(called).0.saturating_add(self.delay)))
    }

    fn hold_back(&self, referee: &mut Referee, side: Side) {
        let (pairing, absent) = (referee.game.pairing, referee.game.absent());
        referee.game.active = side;
        if self.picked_by == Picking::Roll {
            let held = self.roll_to_hold_back(referee, pairing.roster(side) - absent - pairing.guests, side);
            return put_in_reserve(referee, held);
        } else if self.picked_by == Picking::Rating {
            return self.hold_back_by_rating(referee, pairing.roster(side) - absent - pairing.guests, side);
        }
        for (among, count) in self.quotas(pairing, side).into_iter().filter(|&(_, count)| count > 0) {
            let among = among - absent;
            let count = match self.picked_by {
                Picking::AllBut => among.len().saturating_sub(self.starters.into()),
                _ => count.min(share_of(among.len(), self.share)),
            };
            let held = ask_whom(referee, side, among, count);
            put_in_reserve(referee, held);
        }
    }

    /// The last model stays on the table, whatever the share.
    fn hold_back_by_rating(&self, referee: &mut Referee, among: ModelSet, side: Side) {
        let rating =
            |game: &Game, models: ModelSet| models.iter().map(|it| game.warrior(it).rating as usize).sum::<usize>();
        let (wanted, mut held) = (share_of(rating(&referee.game, among), self.share), ModelSet::EMPTY);
        while rating(&referee.game, held) < wanted && (among - held).len() > 1 {
            held |= ask_whom(referee, side, among - held, 1);
        }
        put_in_reserve(referee, held);
    }

    /// If all fail, the last to be rolled for starts: we take that to be the leader.
    fn roll_to_hold_back(&self, referee: &mut Referee, among: ModelSet, side: Side) -> ModelSet {
        let starters = roll_for_groups(referee, among, Target::new(self.starts_on.into()));
        let last = referee.game.pairing.leader(side).filter(|&leader| among.contains(leader)).or(among.first());
        among - last.filter(|_| starters.is_empty()).map_or(starters, |last| referee.game.group_of(last, among))
    }

    /// Each model enters where its player likes, counts as having moved, and may then charge, run or shoot.
    fn bring_on(&self, referee: &mut Referee) {
        let (side, turn) = (referee.game.active, referee.game.turn);
        let waiting = referee.game.in_reserve.of(side);
        if waiting.is_empty() || self.due(&referee.game, side).is_none() {
            return;
        }
        referee.game.state_mut::<Reserve>().called[side].get_or_insert(turn);
        if self.due(&referee.game, side).is_none_or(|due| turn < due) {
            return;
        }
        let (summoned, is_unready) = referee.game.state::<Reserve>().summons[side];
        let most = if self.called_by == Call::Event { summoned } else { usize::MAX };
        for model in self.roll_for_arrivals(referee, waiting).iter().take(most) {
            let mut entry = referee.players[side].enter(&referee.game, model);
            if entry.is_some_and(|place| !is_entry(&referee.game, model, place)) {
                referee.refuse(side, Some(model), Illegal::OutOfBounds);
                entry = None;
            }
            let game = &mut referee.game;
            let Some(at) = entry.or_else(|| entry_near(game, model, game.layout.table().centre())) else { continue };
            game.in_reserve -= model;
            game.put(model, at);
            game.actions.moved |= model;
            referee.tell(Event::Arrive { model, at });
        }
        let arrived = waiting - referee.game.in_reserve;
        let state = referee.game.state_mut::<Reserve>();
        state.summons[side].0 = summoned.saturating_sub(arrived.len());
        state.unready = arrived.filter(|_| is_unready);
        referee.notify(Moment::Arrived(arrived));
        hiding::seek(referee, arrived);
    }

    /// Gives those of `waiting` who come on this turn, and rolls for their edge if the scenario does.
    fn roll_for_arrivals(&self, referee: &mut Referee, waiting: ModelSet) -> ModelSet {
        let (side, needed) = (referee.game.active, Target::new(self.arrives_on.into()));
        let arriving = if needed.need() > 1 { roll_for_groups(referee, waiting, needed) } else { waiting };
        if self.entry == Entry::Rolled && arriving.any() {
            let roll = referee.dice.for_side(side, Purpose::ARRIVAL).d6();
            let edge = deployment::rolled_edge(referee.game.facing(self.first_edge), roll);
            referee.game.state_mut::<Reserve>().rolled_edge = Some(edge);
            referee.tell(Event::EdgeRoll { side, roll, edge });
        }
        arriving
    }
}

pub(crate) fn event_signal(side: Side) -> Signal {
    Signal(if side == Side::Attacker { "attacker's reserve" } else { "defender's reserve" })
}

pub(crate) fn waits_for_an_event(scenario: &Scenario, side: Side) -> bool {
    scenario.registry.awaited.contains(&event_signal(side))
}

/// An event calls so many of the side's reserve, or all. They come on in its next Movement phase to begin.
pub(crate) fn call(referee: &mut Referee, side: Side, count: Option<usize>, may_charge: bool) {
    let summons = &mut referee.game.state_mut::<Reserve>().summons[side];
    *summons = (summons.0.saturating_add(count.unwrap_or(usize::MAX)), !may_charge);
    referee.signal(event_signal(side));
}

fn ask_whom(referee: &mut Referee, side: Side, among: ModelSet, count: usize) -> ModelSet {
    let held = referee.players[side].hold_back(&referee.game, among, count);
    if held.len() != count || (held - among).any() {
        referee.refuse(side, None, Illegal::NotOffered);
        return among.iter().take(count).collect();
    }
    held
}

fn put_in_reserve(referee: &mut Referee, held: ModelSet) {
    referee.game.in_reserve |= held;
    held.iter().for_each(|model| referee.tell(Event::HeldBack { model }));
}

/// Rolls for each Hero and Henchman group of `among`, and gives those who pass.
fn roll_for_groups(referee: &mut Referee, mut among: ModelSet, needed: Target) -> ModelSet {
    let mut passed = ModelSet::EMPTY;
    while let Some(model) = among.first() {
        let (group, roll) = (referee.game.group_of(model, among), referee.dice.for_model(model, Purpose::ARRIVAL).d6());
        let gain = 0.05 * group.len() as f32 * surprise(needed.is_met_by(roll), needed.chance());
        referee.note_rules_luck(LUCK, model.side(), gain);
        referee.announce(ReserveRoll { model, needed, roll });
        if needed.is_met_by(roll) {
            passed |= group;
        }
        among -= group;
    }
    passed
}

/// For a Hero or, by its first model, a Henchman group: to start on the table, or to arrive.
#[derive(Clone, Copy, Debug)]
pub struct ReserveRoll {
    pub model: ModelId,
    pub needed: Target,
    pub roll: D6,
}

impl RuleEvent for ReserveRoll {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("reserve_roll", json!({ "model": id(game, self.model), "needed": self.needed, "roll": self.roll }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        let what = if game.turn.0 == 0 { "start" } else { "arrive" };
        let item = format!("{} {}", name(game, self.model), self.roll.face());
        narrator.list(format!("Rolls to {what}, needing {}", self.needed.need()), item);
    }
}
