"""Take the coins with the arrow keys or WASD, and stay out of the guards' sight.

While it runs, save a change to guard.xml, or open the studio on it with `bt-ai attach`.
"""

import random
from pathlib import Path

import pygame
from guards import HALF_VIEW, SIZE, Guard, nodes
from pygame import Vector2

import bt_ai
from bt_ai.shapes import Circle, Frame, Line, Shape

RADIUS, THIEF_SPEED = 12, 170
SECONDS_BETWEEN_ROUNDS = 2
KEYS = {
    (-1, 0): (pygame.K_LEFT, pygame.K_a),
    (1, 0): (pygame.K_RIGHT, pygame.K_d),
    (0, -1): (pygame.K_UP, pygame.K_w),
    (0, 1): (pygame.K_DOWN, pygame.K_s),
}


class Heist:
    def __init__(self, tree: bt_ai.Tree, seed: int) -> None:
        rng = random.Random(seed)
        self.thief, self.outcome = Vector2(40, SIZE[1] - 40), ""
        self.coins = [Vector2(rng.uniform(120, SIZE[0] - 30), rng.uniform(30, SIZE[1] - 30)) for _ in range(8)]
        self.radio = bt_ai.Blackboard({"alarm": False})  # shared, so that what one guard sees, all know
        self.guards = [Guard(Vector2(x, 140), self.thief) for x in (250, 450, 650)]
        self.brains = [tree.spawn(guard, f"guard-{n}", seed, self.radio) for n, guard in enumerate(self.guards, 1)]

    def update(self, dt: float, direction: Vector2) -> None:
        if direction:
            self.thief += direction.normalize() * THIEF_SPEED * dt
            self.thief.update([pygame.math.clamp(self.thief[axis], RADIUS, SIZE[axis] - RADIUS) for axis in (0, 1)])
        for brain in self.brains:
            brain.tick(dt)
        self.coins = [coin for coin in self.coins if coin.distance_to(self.thief) > 1.5 * RADIUS]
        if any(guard.position.distance_to(self.thief) < 2 * RADIUS for guard in self.guards):
            self.outcome = "Caught!"
        elif not self.coins:
            self.outcome = "You got away with it!"

    def close(self) -> None:
        for brain in self.brains:
            brain.close()

    def frame(self) -> Frame:
        """The game's own window and the studio's world view both draw this."""
        shapes: list[Shape] = []
        for guard in self.guards:
            turns = range(-HALF_VIEW, HALF_VIEW + 1, 10)
            cone = [
                guard.position,
                *(guard.position + Vector2(guard.sight, 0).rotate(guard.facing + by) for by in turns),
            ]
            shapes.append(
                Line([x for point in cone for x in point], fill="#4a2a30" if self.radio["alarm"] else "#2b3446")
            )
        shapes += [Circle(coin.x, coin.y, 6, "#f2c14e") for coin in self.coins]
        shapes += [Circle(guard.position.x, guard.position.y, RADIUS, "#ef6461") for guard in self.guards]
        return Frame(SIZE, [*shapes, Circle(self.thief.x, self.thief.y, RADIUS, "#5cc98b")])


def draw(screen: pygame.Surface, font: pygame.Font, heist: Heist) -> None:
    screen.fill("#171b24")
    for shape in heist.frame().shapes:
        if isinstance(shape, Circle):
            pygame.draw.aacircle(screen, shape.fill, (shape.x, shape.y), shape.radius)
        elif isinstance(shape, Line):
            pygame.draw.polygon(screen, shape.fill, list(zip(shape.points[::2], shape.points[1::2], strict=True)))
    text = heist.outcome or f"{len(heist.coins)} coins to go"
    screen.blit(font.render(text, True, "#e8ecf2"), (12, 10))
    pygame.display.flip()


def main() -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Heist")
    screen, font, clock = pygame.display.set_mode(SIZE), pygame.Font(size=28), pygame.Clock()
    tree = bt_ai.load(Path(__file__).with_name("guard.xml"), nodes)
    heist, waited = Heist(tree, seed=1), 0.0
    with bt_ai.listen(
        name="heist",
        frame=lambda: heist.frame(),
        position=lambda guard: (*guard.position, RADIUS),
        while_held=pygame.event.pump,
    ):
        while not any(event.type == pygame.QUIT for event in pygame.event.get()):
            dt = min(clock.tick(60) / 1000, 0.05)  # a breakpoint must not become one huge step
            pressed = pygame.key.get_pressed()
            tree.reload()
            if not heist.outcome:
                heist.update(
                    dt,
                    sum(
                        (Vector2(direction) for direction in KEYS if any(pressed[k] for k in KEYS[direction])),
                        Vector2(),
                    ),
                )
            elif (waited := waited + dt) > SECONDS_BETWEEN_ROUNDS:
                heist.close()
                heist, waited = Heist(tree, random.randrange(1_000_000)), 0.0
            draw(screen, font, heist)
    pygame.quit()


if __name__ == "__main__":
    main()
