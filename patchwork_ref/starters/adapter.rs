// A starter adapter for patchwork-ref. Check it with:
//   rustc --edition 2021 -O adapter.rs
//   patchwork-ref check -- ./adapter
use std::collections::HashMap;
use std::io::{self, BufRead, Write};

// ---- FILL THIS IN. As it stands, it only knows how to advance. ----

const FEATURES: &[&str] = &[
    "parts", // `play` gets each move taken apart. Keep this one.
    // "moves", // Game::moves lists every legal move: checks what the engine allows.
    // "rejects", // Game::play refuses every illegal move: checks what it forbids.
    // "deal", // Game::new(None) shuffles by itself: checks the shuffle. Use "deal-only" if it takes no circle.
    // "undo", // Game::undo takes a move back: checks make and unmake, or clone.
    // "load", // Game::load starts from any position: shorter failures, and one fault hides fewer rules.
];

/// Your own table and whole-number ids, each entry as {"id": 0, "cost": 2, "time": 1, "income": 0, "shape": ["##"]}.
/// Every id below is then yours, and `flip` and `turns` start from your shapes. With None, they are ours.
fn patches() -> Option<Vec<String>> {
    None
}

struct Game {
    turn: Option<usize>,
    time: [i32; 2],
    buttons: [i32; 2],
}

impl Game {
    /// The first three patches of the circle are on offer.
    fn new(_circle: Option<Vec<i32>>) -> Game {
        Game { turn: Some(0), time: [0, 0], buttons: [5, 5] }
    }

    /// Return an error before changing anything.
    fn play(&mut self, chosen: Move) -> Result<(), String> {
        if chosen.action != "advance" {
            return Err("connect Game::play to your engine".into());
        }
        let me = self.turn.ok_or("the game is over")?;
        let end = (self.time[1 - me] + 1).min(53);
        self.buttons[me] += end - self.time[me];
        self.time[me] = end;
        self.turn = (self.time != [53, 53]).then_some(1 - me);
        Ok(())
    }

    /// Each is an object of parts, such as {"action": "buy", "offer": 0, "row": 0, "column": 0, "turns": 1}.
    fn moves(&self) -> Vec<String> {
        vec![object(&[("action", format!("{:?}", "advance"))])]
    }

    fn undo(&mut self) {}

    /// Only for "load".
    fn load(position: Position) -> Game {
        let mut game = Game::new(Some(position.circle));
        game.turn = Some(position.turn);
        for (seat, player) in position.players.iter().enumerate() {
            game.time[seat] = player.time;
            game.buttons[seat] = player.buttons;
        }
        game
    }

    fn player(&self, seat: usize) -> String {
        object(&[
            ("time", self.time[seat].to_string()),       // Required.
            ("buttons", self.buttons[seat].to_string()), // Required.
            // ("income", …), // Names a wrong income at once, not at the next payday.
            // ("quilt", format!("{:?}", ["........."; 9])), // Checks sewing. "." is empty.
        ])
    }

    fn state(&self) -> String {
        object(&[
            ("turn", or_null(self.turn)), // Required: 0, 1, or None once the game is over.
            ("players", list(&[self.player(0), self.player(1)])),
            // ("scores", or_null(…)), ("winner", or_null(…)), // Check scoring and ties. None until the end.
            // ("tile", or_null(…)), // Checks the 7×7 tile: its holder.
            // ("circle", …), // Checks the neutral token: the patches left, from just after it. `deal` needs it.
            // ("leather", …), ("leather_due", …), // Name leather faults exactly: the spaces left; sew one now.
        ])
    }
}

/// `action` is advance, buy or leather. Use whichever of the other parts your engine takes: patch or offer (its place
/// in the circle), and cells (row, column) or row, column, flip and turns. All count from 0. Mirror left to right if
/// `flip`, then turn clockwise; row and column are the top left of the box round it. An illegal move may lack a part,
/// such as `turns` for cells of another shape: refuse that one.
#[allow(dead_code)]
struct Move<'a> {
    action: &'a str,
    patch: Option<i32>,
    offer: Option<i32>,
    cells: Vec<(i32, i32)>,
    row: Option<i32>,
    column: Option<i32>,
    flip: bool,
    turns: Option<i32>,
}

/// The fields are as in Game::state. No leather is due. On a shared space the player to move is on top, and one on
/// space 53 got there first.
#[allow(dead_code)]
struct Position<'a> {
    turn: usize,
    circle: Vec<i32>,
    leather: Vec<i32>,
    tile: Option<usize>,
    players: Vec<Seat<'a>>,
}

/// Take `quilt` and `income`, or else sew the `pieces`.
#[allow(dead_code)]
struct Seat<'a> {
    time: i32,
    buttons: i32,
    income: i32,
    quilt: Vec<&'a str>,
    pieces: Vec<Move<'a>>,
}

// ---- The loop. It needs no change. Standard output is for replies alone, so debug with eprintln!. ----

fn object(fields: &[(&str, String)]) -> String {
    let pairs: Vec<String> = fields.iter().map(|(key, value)| format!("{key:?}: {value}")).collect();
    format!("{{{}}}", pairs.join(", "))
}

fn list(items: &[String]) -> String {
    format!("[{}]", items.join(", "))
}

fn or_null(value: Option<impl std::fmt::Debug>) -> String {
    value.map_or("null".into(), |inner| format!("{inner:?}"))
}

/// Stands in for a JSON library: the text of each item of an array, or of each key and value of an object.
fn members(whole: &str) -> Vec<&str> {
    let (mut found, mut start, mut depth, mut quoted) = (Vec::new(), 1, 1, false);
    let mut marks = whole.char_indices().skip(1);
    while let Some((i, mark)) = marks.next() {
        match mark {
            '\\' => _ = marks.next(),
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        if depth == 0 || (depth == 1 && !quoted && matches!(mark, ',' | ':')) {
            found.push(whole[start..i].trim());
            start = i + 1;
        }
    }
    found.into_iter().filter(|member| !member.is_empty()).map(|member| member.trim_matches('"')).collect()
}

fn fields(whole: &str) -> HashMap<&str, &str> {
    members(whole).chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

fn number(text: &str) -> i32 {
    text.parse().expect("a whole number")
}

fn numbers(array: &str) -> Vec<i32> {
    members(array).into_iter().map(number).collect()
}

fn read_move(text: &str) -> Move<'_> {
    let parts = fields(text);
    let part = |key| parts.get(key).map(|text| number(text));
    Move {
        action: parts["action"],
        patch: part("patch"),
        offer: part("offer"),
        cells: members(parts.get("cells").unwrap_or(&"[]")).into_iter().map(numbers).map(|cell| (cell[0], cell[1])).collect(),
        row: part("row"),
        column: part("column"),
        flip: parts.get("flip") == Some(&"true"),
        turns: part("turns"),
    }
}

fn read_seat(text: &str) -> Seat<'_> {
    let player = fields(text);
    Seat {
        time: number(player["time"]),
        buttons: number(player["buttons"]),
        income: number(player["income"]),
        quilt: members(player["quilt"]),
        pieces: members(player["pieces"]).into_iter().map(read_move).collect(),
    }
}

fn read_position(text: &str) -> Position<'_> {
    let state = fields(text);
    Position {
        turn: number(state["turn"]) as usize,
        circle: numbers(state["circle"]),
        leather: numbers(state["leather"]),
        tile: state["tile"].parse().ok(),
        players: members(state["players"]).into_iter().map(read_seat).collect(),
    }
}

fn answer(game: &mut Option<Game>, line: &str) -> String {
    let request = fields(line);
    match (request["cmd"], game.as_mut()) {
        ("hello", _) => {
            let table = patches().map_or("null".into(), |entries| list(&entries));
            return format!(r#"{{"protocol": 1, "name": "my engine", "features": {FEATURES:?}, "patches": {table}}}"#);
        }
        ("moves", Some(game)) => return object(&[("moves", list(&game.moves()))]),
        ("undo", Some(game)) => game.undo(),
        ("play", Some(game)) => {
            if let Err(why) = game.play(read_move(line)) {
                return object(&[("illegal", format!("{why:?}"))]);
            }
        }
        ("load", _) => *game = Some(Game::load(read_position(request["state"]))),
        _ => *game = Some(Game::new(request.get("circle").map(|text| numbers(text)))),
    }
    object(&[("state", game.as_ref().map_or("null".into(), Game::state))])
}

fn main() -> io::Result<()> {
    let (mut game, mut output) = (None, io::stdout().lock());
    for line in io::stdin().lock().lines() {
        writeln!(output, "{}", answer(&mut game, &line?))?;
        output.flush()?;
    }
    Ok(())
}
