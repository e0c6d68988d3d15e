//! The sequence of a game: set-up, turns and their phases, and the aftermath.

use watchsim_tabletop::{ByModel, BySide, Dice, ModelSet, Roll, Side, surprise};
use watchsim_warriors::Body;

use crate::game::TurnActions;
use crate::magic::{casting, enchantments, summoning};
use crate::rules::{
    combat, deployment, effects, hiding, movement, precedence, recovery, rout, scouting, shooting, survival, victory,
};
use crate::{
    DiceStreams, Ending, Event, Game, Moment, Observer, Outcome, Phase, Player, Purpose, Referee, Scenario, Turn,
    assignments,
};

/// Plays one whole game. It depends on nothing but its arguments, and an observer changes nothing.
pub fn play<'a>(
    scenario: &Scenario,
    dice: Dice,
    players: BySide<&'a mut dyn Player>,
    observer: Option<&'a mut dyn Observer>,
) -> Outcome {
    let dice = DiceStreams::new(dice);
    let pairing = &scenario.pairings[dice.for_game(Purpose::ROLES).below(scenario.pairings.len() as u32) as usize];
    let layout = dice.for_game(Purpose::LAYOUT).below(scenario.terrain.layouts() as u32) as usize;
    let referee = &mut Referee::new(Game::new(scenario, pairing, layout), dice, players, observer);
    set_up(referee);
    let (winner, ending) = play_to_the_end(referee);
    aftermath(referee, winner, ending)
}

/// Plays a copy of `game` to its end with other dice, from the start of the active side's Movement phase: the moment
/// of [`Player::plan_turn`]. The players must have joined the game.
pub fn play_out(game: &Game, dice: Dice, players: BySide<&mut dyn Player>) -> (Option<Side>, Ending) {
    let referee = &mut Referee::new(game.clone(), DiceStreams::new(dice), players, None);
    referee.dice.begin_turn(game.turn.0, game.active);
    finish_turn(referee);
    play_to_the_end(referee)
}

fn set_up(referee: &mut Referee) {
    let rules = &referee.game.scenario.sequence;
    referee.game.turned_about = rules.edges_by_lot && referee.dice.for_game(Purpose::EDGES).heads();
    if referee.game.scenario.has_named_zones() {
        referee.game.lot = referee.dice.for_game(Purpose::ZONES).below(u32::MAX);
    }
    for model in referee.game.pairing.everyone() {
        let mut dice = referee.dice.for_model(model, Purpose::MUSTER);
        referee.game.models[model].body = Body::enter_battle(referee.game.warrior(model), &mut dice);
    }
    casting::roll_for_spells(referee);
    referee.notify(Moment::TableLaid);
    for side in Side::BOTH {
        referee.players[side].join(&referee.game, side, referee.dice.for_side(side, Purpose::PLAYER_CHOICE));
    }
    referee.tell(Event::Start);
    casting::announce_spells(referee);
    scouting::roll_for_old_wounds(referee);
    referee.notify(Moment::BeforeDeployment);
    let first_to_deploy = precedence::settle(referee, rules.deploys_first, Purpose::DEPLOYMENT_ORDER);
    deployment::deploy(referee, first_to_deploy);
    summoning::place_the_summoned(referee);
    referee.game.first = precedence::settle(referee, rules.first_turn, Purpose::FIRST_TURN);
    if rules.first_turn == precedence::Precedence::RollOff {
        referee.note_first_turn(surprise(referee.game.first == Side::Attacker, 0.5));
    }
    referee.notify(Moment::GameStart);
    referee.game.active = !referee.game.first;
}

fn play_to_the_end(referee: &mut Referee) -> (Option<Side>, Ending) {
    let rules = &referee.game.scenario.sequence;
    loop {
        if let Some(result) = referee.game.result {
            return result;
        }
        let side = !referee.game.active;
        if side == referee.game.first {
            if referee.game.turn >= Turn(rules.turn_limit) {
                referee.notify(Moment::TurnLimit);
                referee.end(rules.at_turn_limit.winner(), Ending::TURN_LIMIT);
                continue;
            }
            referee.game.turn.0 += 1;
        }
        take_turn(referee, side);
    }
}

fn take_turn(referee: &mut Referee, side: Side) {
    referee.game.active = side;
    referee.game.actions = TurnActions::default();
    referee.race = None;
    referee.dice.begin_turn(referee.game.turn.0, side);
    if side == referee.game.first {
        referee.notify(Moment::RoundStart);
        if referee.is_over() {
            return;
        }
    }
    referee.tell(Event::Turn);
    referee.notify(Moment::TurnStart);
    rout::test_for_rout(referee);
    if !referee.is_over() {
        referee.notify(Moment::RoutTested);
    }
    if referee.is_over() {
        return;
    }
    referee.notify(Moment::BeforeRecovery);
    enchantments::keep_up_spells(referee);
    play_phase(referee, Phase::Recovery);
    effects::test_for_compulsions(referee);
    finish_turn(referee);
}

/// All of a turn that follows Recovery.
fn finish_turn(referee: &mut Referee) {
    victory::check(referee);
    for phase in [Phase::Movement, Phase::Shooting, Phase::Combat] {
        victory::end_if_wiped_out(referee);
        if referee.is_over() {
            return;
        }
        enchantments::review_spells(referee);
        if phase == Phase::Movement {
            ask_for_plan(referee);
        }
        play_phase(referee, phase);
        victory::check(referee);
    }
    effects::end_turn(referee);
    enchantments::end_turn(referee);
    victory::end_if_wiped_out(referee);
    if !referee.is_over() {
        referee.notify(Moment::TurnEnd);
    }
    if !referee.is_over() && referee.game.active != referee.game.first {
        referee.notify(Moment::RoundEnd);
    }
}

/// Those who have just stood up look around first, so that the player knows whom they find.
fn ask_for_plan(referee: &mut Referee) {
    let side = referee.game.active;
    hiding::seek(referee, referee.game.actions.stood_up);
    let dice = referee.dice.for_side(side, Purpose::PLAYER_CHOICE);
    if let Some(reason) = referee.players[side].plan_turn(&referee.game, dice) {
        referee.tell(Event::Decision { side, model: None, reason });
    }
    if referee.is_observed() {
        assignments::announce(referee, side);
    }
}

fn play_phase(referee: &mut Referee, phase: Phase) {
    referee.race = None;
    referee.notify(Moment::PhaseStart(phase));
    match phase {
        Phase::Recovery => recovery::play_phase(referee),
        Phase::Movement => movement::play_phase(referee),
        Phase::Shooting => {
            let before = referee.game.out_of_action;
            shooting::play_phase(referee);
            referee.casualties.shot |= referee.game.out_of_action - before;
        }
        Phase::Combat => combat::play_phase(referee),
    }
    referee.notify(Moment::PhaseEnd(phase));
}

fn aftermath(referee: &mut Referee, winner: Option<Side>, ending: Ending) -> Outcome {
    referee.game.acting_neutrals = ModelSet::EMPTY;
    referee.game.out_of_action -= referee.game.pairing.summoned;
    referee.game.fled -= referee.game.pairing.summoned;
    survival::roll_for_survival(referee);
    referee.notify(Moment::Aftermath);
    referee.tell(Event::End { winner, ending });
    let game = &referee.game;
    let mut kills = ByModel::filled(0);
    (game.pairing.everyone() | game.pairing.neutrals).iter().for_each(|model| kills[model] = game.models[model].kills);
    Outcome {
        winner,
        ending,
        turns: game.turn,
        pairing: game.pairing.number,
        layout: game.layout_number,
        out_of_action: game.out_of_action,
        fled: game.fled,
        dead: game.dead,
        escaped: game.escaped,
        kills,
        extras: game.pairing.extras.iter().map(|&models| models - game.absent()).collect(),
        model_turns: referee.model_turns,
        illegal_orders: referee.illegal_orders,
        luck: referee.luck,
        casualties: referee.casualties.clone(),
        states: game.states.clone(),
    }
}
