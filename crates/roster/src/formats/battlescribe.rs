//! BattleScribe and New Recruit: roster, forces, and selections within selections, in XML, JSON or text alike. The
//! entries are those of the catalogues at github.com/BSData/mordheim.

use watchsim_warriors::{Rank, gist};

use crate::field::rank_named;
use crate::phrase::{brackets, key, tidy, whole, words};
use crate::roster::{Entry, Item, Roster};
use crate::tree::Tree;

const GAME_SYSTEM: &str = "9481a749-7900-614b-1695-bdc2899069c1";

fn name(node: &Tree) -> String {
    node.text_of(&["name"]).unwrap_or_default()
}

fn is_of_type(selection: &Tree, kind: &str) -> bool {
    selection.text_of(&["type"]).is_some_and(|it| key(&it) == kind)
}

/// A selection that only holds others, or keeps the accounts.
fn is_bookkeeping(name: &str) -> bool {
    let holds_others = pattern!(
        r"(?:^| )(?:equipment|trading post|skills|skils|injuries|advances|characteristics|increases|",
        r"decreases|weapons|spells|prayers|mutations|rituals|magic)$"
    );
    let keeps_accounts = pattern!(
        "^(?:gold|variable gold cost|dummy entry|advancements?|first mutation discount|wyrdstone|melee|war gear|\
         miscellaneous|armou?r|special|exploration finds|necromancy)$"
    );
    let name = words(&brackets(name).0);
    (holds_others.is_match(&name) || keeps_accounts.is_match(&name)) && name != "tome of magic"
}

pub(super) fn read(tree: &Tree, roster: &mut Roster) {
    let root = tree.get(&["roster"]).unwrap_or(tree);
    roster.title = root.text_of(&["name"]);
    let game = root.text_of(&["gamesystemname"]).filter(|game| !key(game).contains("mordheim"));
    match (game.filter(|_| root.text_of(&["gamesystemid"]).as_deref() != Some(GAME_SYSTEM)), root.under("forces")) {
        (Some(game), _) => roster.refuse(
            root.line,
            format!("this is a roster for {game}, not for Mordheim"),
            "export a Mordheim roster",
        ),
        (_, []) => {
            roster.refuse(0, "this is no BattleScribe roster: it has no force", "export a roster, not a catalogue")
        }
        (_, forces) => forces.iter().for_each(|it| force(it, roster)),
    }
}

fn force(force: &Tree, roster: &mut Roster) {
    // Hired Swords are in a force of their own, from a catalogue that all warbands share.
    let catalogue = force.text_of(&["cataloguename"]).map(|name| brackets(&name).0);
    let is_shared = |name: &String| pattern!("^(?:characters|hired|dramatis|data|common)").is_match(&key(name));
    roster.lists.extend(catalogue.filter(|name| !is_shared(name)).map(|name| (force.line, name)));
    for selection in force.under("selections") {
        if roster.is_hopeless() {
            return;
        }
        let (label, children) = (name(selection), selection.under("selections"));
        let is_setting = selection.under("categories").iter().any(|it| key(&name(it)) == "configuration");
        let is_member = |child: &&Tree| {
            let is_same = roster
                .vocabulary
                .unit(&unit_name(child))
                .zip(roster.vocabulary.unit(&unit_name(selection)))
                .is_some_and(|(a, b)| a.name == b.name);
            (is_same || gist(&name(child)) == gist(&label)) && !is_of_type(selection, "model")
                || is_of_type(child, "model") && !roster.vocabulary.is_spell(&name(child))
        };
        let members: Vec<&Tree> = children.iter().filter(is_member).take(100).collect();
        if key(&label) == "stash" {
            roster.note(selection.line, "what is in the stash is left out".to_owned());
        } else if is_setting || ["grade", "warbandrules"].contains(&&*key(&label)) {
            roster.clues.extend(children.iter().take(9).map(name));
        } else if is_of_type(selection, "upgrade")
            && members.is_empty()
            && profile(selection).is_none()
            && roster.vocabulary.unit(&unit_name(selection)).is_none()
        {
            roster.leave_unread(selection.line, format!("`{label}`, which belongs to no warrior,"));
        } else {
            if is_of_type(selection, "model") || members.is_empty() {
                warrior(selection, None, &members, roster);
            }
            let group = Some(selection).filter(|it| !is_of_type(it, "model"));
            members.iter().for_each(|model| warrior(model, group, &members, roster));
        }
    }
    force.under("forces").iter().for_each(|it| self::force(it, roster));
}

/// Without its grade, or the word that a promotion puts before it.
fn unit_name(selection: &Tree) -> String {
    let name = brackets(&name(selection)).0;
    name.strip_prefix("Hero ").unwrap_or(&name).to_owned()
}

/// A model may also carry the profiles of his mount and of his race's maximums.
fn profile(selection: &Tree) -> Option<&Tree> {
    let is_own = |it: &&Tree| {
        it.text_of(&["typename"]).is_some_and(|kind| key(&kind) == "model")
            && !pattern!("(?:max|horse)$").is_match(&key(&name(it)))
    };
    selection.under("profiles").iter().find(is_own)
}

/// `members` are the selections beside or beneath him that are models of their own.
fn warrior(model: &Tree, group: Option<&Tree>, members: &[&Tree], roster: &mut Roster) {
    let (both, line) = (|| [model].into_iter().chain(group), model.line);
    let mut entry = Entry { line, unit: unit_name(model), ..Entry::default() };
    both()
        .find_map(|it| it.text_of(&["customname"]))
        .into_iter()
        .for_each(|name| roster.fill(&mut entry, line, "name", &name));
    entry.rank = both().flat_map(|it| it.under("categories")).find_map(|it| rank_named(&name(it)));
    let number = |node: &Tree| node.text_of(&["number"]).and_then(|number| whole(&number)).unwrap_or(1);
    entry.count = Some(number(model));
    for stat in both().find_map(profile).map_or(&[][..], |it| it.under("characteristics")) {
        roster.fill(
            &mut entry,
            stat.line,
            &name(stat),
            &stat.text_of(&["text", "value"]).unwrap_or_else(|| stat.text.clone()),
        );
    }
    for rule in both().flat_map(|it| it.under("rules")) {
        let is_no_ability =
            pattern!("^(?:rar(?:e|ity)|price modifier|(?:exp )?ad\\w*ments?|hired swords?|core|1 [a-c])$")
                .is_match(&words(&name(rule)));
        if !is_no_ability && gist(&name(rule)) != gist(&entry.unit) {
            entry.items.push(Item { text: name(rule), count: None, key: "rules", line: rule.line });
        }
    }
    both()
        .filter_map(|it| it.get(&["customnotes"]))
        .for_each(|notes| roster.fill(&mut entry, notes.line, "notes", &notes.text));
    // What lies beneath a model is counted for all of its number together, and what lies beside it for each.
    let sharers = if model.get(&["each"]).is_some() { 1 } else { entry.models() };
    items(model, sharers, members, &mut entry, roster);
    group.inspect(|group| items(group, number(group), members, &mut entry, roster));
    roster.add(entry);
}

fn items(parent: &Tree, sharers: usize, members: &[&Tree], entry: &mut Entry, roster: &mut Roster) {
    for selection in
        parent.under("selections").iter().filter(|it| !members.iter().any(|member| std::ptr::eq(*member, *it)))
    {
        let (mut text, line) = (name(selection), selection.line);
        let total = selection.text_of(&["number"]).and_then(|number| whole(&number)).unwrap_or(1);
        let count = if sharers > 0 && total % sharers == 0 { total / sharers } else { total };
        if sharers > 0 && total % sharers != 0 && !is_bookkeeping(&text) {
            roster.note(
                line,
                format!(
                    "{total} of `{text}` do not go evenly among {sharers} of `{}`: each has {total}",
                    entry.label()
                ),
            );
        }
        // A weapon's material lies beneath it, and may be in its name as well.
        let is_material =
            |child: &&Tree| pattern!("^(?:gromril|ithilmar|obsidian)weapon$").is_match(&key(&name(child)));
        let materials: Vec<&Tree> =
            selection.under("selections").iter().filter(is_material).filter(|_| !is_bookkeeping(&text)).collect();
        for material in materials.iter().map(|child| name(child).split(' ').next().unwrap_or_default().to_owned()) {
            if !key(&text).starts_with(&key(&material)) {
                text = format!("{text} ({material})");
            }
        }
        match key(&text).as_str() {
            "experience" | "xp" => roster.fill(entry, line, "experience", &count.to_string()),
            "promoted" => entry.rank = Some(Rank::Hero),
            _ if is_bookkeeping(&text) => {}
            _ => entry.items.push(Item { text: tidy(&text), count: Some(count), key: "gear", line }),
        }
        items(selection, sharers, &materials, entry, roster);
    }
}
