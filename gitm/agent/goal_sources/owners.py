"""The goal source of `gitm play`: the owners' orders in turn, and life at home between them."""

from collections import deque
from collections.abc import Callable

from gitm.agent.assignment import Script
from gitm.agent.goal_sources.orders import Orders
from gitm.agent.owners.answers import Answers
from gitm.agent.owners.idling import Idling
from gitm.agent.owners.notes import take_note
from gitm.agent.owners.order import Order, OrderStatus
from gitm.agent.owners.outbox import Outbox
from gitm.agent.owners.steps import StepError, StepRunner
from gitm.agent.owners.wording import in_plain_words, quoted
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.interface import Interface
from gitm.objectives.orders import LASTING, NOTES, QUESTIONS, Step
from gitm.records.errors import BudgetError, InputError, ModelError, NoAnswerError
from gitm.world.primitives import Wait

BRIEFLY = 10 * TICKS_PER_SECOND  # to follow, guard or stay, where nobody is there to end it
_ENDED = {"follow": "I have stopped following.", "guard": "I have stopped guarding.", "stay": "I stayed until now."}


class OwnerOrders(Orders):
    """Works through a queue of orders, step by step. It is used only on the thread that plays.

    Its script may be closed at any moment, and a new one goes on where that was. `must_break_off` says when it has to
    be, which is how "stop" gets past a long primitive, a reflex or a model's call.
    """

    def __init__(
        self, interface: Interface, runner: StepRunner, answers: Answers, outbox: Outbox, on_end: Callable[[], None]
    ) -> None:
        super().__init__(interface.player)
        self.queue = deque[Order]()
        self.is_finishing = False  # no more orders will come
        self.current: Order | None = None  # the one that the script is on
        self._runner, self._answers, self._outbox, self._on_end = runner, answers, outbox, on_end
        self._idling = Idling(interface, runner)
        self._is_idle = False
        self._lasting: Order | None = None  # it has begun to last, and ends with the next order

    def add(self, order: Order) -> None:
        self.queue.append(order)

    def answer(self, question: Step) -> str:
        return self._answers.to(question, self.at_work(), self._idling.doing)

    def at_work(self) -> list[Order]:
        """The open orders, less questions that wait for their turn."""
        return [one for one in tuple(self.queue) if not one.is_question]

    def end(self, order: Order, status: OrderStatus, reply: str, *, quietly: bool = False, private: str = "") -> None:
        if order in self.queue:
            if order is self.queue[0]:
                self._runner.forget_step()
                self._answers.reset()
                self._idling.linger()
            self.queue.remove(order)
        self._on_end()
        self._outbox.end(order, status, reply, quietly=quietly, private=private)

    def fail_for_model(self, order: Order, error: ModelError) -> None:
        """A provider's error may quote its address or a part of the key, so the chat does not get it."""
        self.end(order, "failed", "I could not ask my model.", private=str(error))

    def stop_all(self) -> int:
        """Cancel every open order, and return how many there were. Questions that wait are answered now."""
        self.cancel()
        for order in (working := self.at_work()):
            self.end(order, "cancelled", "Stopped.", quietly=True)
        self._answer_waiting_questions()
        self._idling.linger()
        return len(working)

    def has_work(self) -> bool:
        """A lasting order that has had its time is no work where the clock stands still."""
        return super().has_work() or bool(self.queue and (self.stays_open or self.queue[0] is not self._lasting))

    def review(self) -> None:
        """End the order under way if its time has run out, or if it lasts only until the next and that has come."""
        if not self.queue:
            return
        order, deadline = self.queue[0], self._runner.deadline
        if order is self._lasting:
            self._answer_waiting_questions()
        if order is self._lasting and self._has_successor():
            self.end(order, "done", _ENDED[order.steps[0].verb], quietly=True)
        elif deadline is not None and self._player.status.tick >= deadline:
            self.end(order, "failed", f"I ran out of time for {quoted(order.text)}, and keep what I have so far.")

    def must_break_off(self) -> bool:
        """Whether the script is on an order that has ended, or idles though there is work."""
        return self.current.has_ended if self.current else self._is_idle and self.has_work()

    def assignments(self) -> Script[None]:
        self.current, self._is_idle = None, False
        self._answers.reset()
        yield from super().assignments()

    def _answer_waiting_questions(self) -> None:
        """Answer those that no order with an end stands before."""
        for order in [one for one in self.queue if not one.is_lasting]:
            if not order.is_question:
                return
            self.end(order, "done", " ".join(map(self.answer, order.steps)))

    def _has_successor(self) -> bool:
        return self.is_finishing or any(not one.is_being_read for one in self.at_work()[1:])

    def _without_assignments(self) -> Script[None]:
        if not self.queue:
            self._is_idle = True
            yield from self._idling.once()
            self._is_idle = False
        elif self.queue[0].is_being_read:
            yield from self._player.do(Wait(TICKS_PER_SECOND // 4))
        else:
            order = self.current = self.queue[0]
            order.status = "running"
            try:
                yield from self._carry_out(order)
            except StepError as error:
                self.end(order, error.status, str(error))
            except InputError as error:
                self.end(order, "refused", in_plain_words(str(error)))
            except (BudgetError, NoAnswerError) as error:
                self.end(order, "failed", str(error))
            self.current = None
            self.review()

    def _carry_out(self, order: Order) -> Script[None]:
        while not order.has_ended:
            step = order.steps[0]
            if step.verb in QUESTIONS:
                reply = self.answer(step)
            elif step.verb in NOTES:
                reply = take_note(self._player, step, order.speaker)
            elif step.verb in LASTING:
                yield from self._last(order, step)
                if order.is_lasting:
                    return
                reply = _ENDED[step.verb]
            else:
                reply = yield from self._runner.run(order, step)
            self._runner.forget_step()
            if len(order.steps) == 1:
                self.end(order, "done", reply)
            elif order.steps.popleft().verb in (*QUESTIONS, *NOTES):
                self._outbox.reply(order, reply)

    def _last(self, order: Order, step: Step) -> Script[None]:
        """Follow, guard or stay: until the next order, or briefly if that is there already or the clock is to stop."""
        if order.is_lasting and self.stays_open and not self._has_successor():
            self._lasting = order
            yield from self._runner.last(order, step)
            return
        yield from self._runner.last(order, step, BRIEFLY)
        self._lasting = order if order.is_lasting else None
