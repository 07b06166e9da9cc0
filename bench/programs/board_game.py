"""Plays four in a row against itself with alpha-beta search."""

COLUMNS, ROWS = 7, 6
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
MOVE_ORDER = (3, 2, 4, 1, 5, 0, 6)
WIN = 1000


class Game:
    def __init__(self) -> None:
        self.columns: list[list[str]] = [[] for _ in range(COLUMNS)]
        self.turn = "x"
        self.positions = 0

    def at(self, column: int, row: int) -> str:
        if 0 <= column < COLUMNS and 0 <= row < len(self.columns[column]):
            return self.columns[column][row]
        return "."

    def moves(self) -> list[int]:
        return [column for column in MOVE_ORDER if len(self.columns[column]) < ROWS]

    def play(self, column: int) -> None:
        self.columns[column].append(self.turn)
        self.turn = "o" if self.turn == "x" else "x"

    def undo(self, column: int) -> None:
        self.turn = self.columns[column].pop()

    def lines_through_top(self, column: int) -> list[int]:
        row = len(self.columns[column]) - 1
        piece = self.at(column, row)
        lengths = []
        for dx, dy in DIRECTIONS:
            length = 1
            for sign in (1, -1):
                reach = sign
                while self.at(column + dx * reach, row + dy * reach) == piece:
                    length += 1
                    reach += sign
            lengths.append(length)
        return lengths


def search(game: Game, depth: int, alpha: int = -9999, beta: int = 9999) -> tuple[int, int]:
    best_score, best_move = 0, -1
    for column in game.moves():
        game.play(column)
        game.positions += 1
        lines = game.lines_through_top(column)
        score = sum(length * length for length in lines)
        if max(lines) >= 4:
            score = WIN + depth
        elif depth > 1:
            score -= search(game, depth - 1, score - beta, score - alpha)[0]
        game.undo(column)
        if best_move < 0 or score > best_score:
            best_score, best_move = score, column
        alpha = max(alpha, score)
        if alpha >= beta:
            break
    return best_score, best_move


def main() -> str:
    records = []
    for opening in range(6):
        game = Game()
        column = opening % COLUMNS
        game.play(column)
        while game.moves() and max(game.lines_through_top(column)) < 4:
            _, column = search(game, depth=4)
            game.play(column)
        records.append(f"{sum(map(len, game.columns))} moves/{game.positions} positions")
    return ", ".join(records)
