(** The steps of the paper's proofs that hold for every T. The theorems in TradeStatements.v can be
    read without them. *)

From Gamecert Require Export Adversaries.

(** trade.eq2: For any sequence, any grid $Q$ from 0 to 1 and any price $p \in [0, 1]$, $\sum_t
    GFT_t(p) \le 2 \max_{q \in Q} \sum_t GFT_t(q) + \delta(Q) T$. *)
Definition equation_2 : Prop :=
  forall v Q n delta p, is_grid Q n delta -> in_unit p -> exists k, (k <= n)%nat /\
    total gft p p v <= 2 * total gft (Q k) (Q k) v + delta * INR (length v).

(** * §3 *)

(** trade.thm1.invariant: From any interval of width $\delta > 0$ inside the range, and for any
    turns, after $T$ repaired steps $[c_T, d_T]$ has width $\delta/3^T$ and lies inside the first
    interval and every offer. *)
Definition invariant : Prop :=
  forall low c d high turns, low <= c -> c < d -> d <= high ->
    let last := last_interval (low, c, d, high) turns in
    upper last - lower last = (d - c) / 3 ^ length turns /\ c <= lower last /\ upper last <= d /\
    forall sb, In sb (nested_pairs (low, c, d, high) turns) ->
      fst sb <= lower last /\ upper last <= snd sb.

(** A turn is the draw 1, with the chance [right], or else the draw 0. *)
Definition turn_law (right : R) : law R := fun f => right * f 1 + (1 - right) * f 0.

(** trade.eq3: Against the repaired nested intervals, any deterministic learner's expected gain is
    at most $(1 + \delta)T/4$. *)
Definition equation_3 : Prop :=
  forall delta T l, 0 < delta < 1 ->
    let gain turns := earned full gft l (nested_pairs (single_copy delta) turns) in
    iid (turn_law (1 / 2)) T gain <= INR T * ((1 + delta) / 4).

(** trade.eq4: On every outcome of the repaired nested intervals, the price that all offers share
    gains at least $(1 - \delta)T/2$. *)
Definition equation_4 : Prop :=
  forall delta turns, 0 < delta < 1 -> let p := lower (last_interval (single_copy delta) turns) in
    INR (length turns) * ((1 - delta) / 2) <=
      total gft p p (nested_pairs (single_copy delta) turns).

(** The regret against expert k, if each of K experts is followed in proportion to its weight. *)
Definition experts_regret (rate : R) (K : nat) (g : nat -> nat -> R) (T k : nat) : R :=
  sum T (fun t => g t k) - sum T (fun t => proportional K (weight rate g t) (g t)).

(** trade.experts: With $K$ experts, gains in $[0, 1]$ and a rate $\eta > 0$, the regret over $T$
    rounds is at most $\eta T/2 + \ln K/\eta$. *)
Definition experts : Prop :=
  forall rate K g T k, 0 < rate -> (forall t k, in_unit (g t k)) -> (k < K)%nat ->
    experts_regret rate K g T k <= rate * INR T / 2 + ln (INR K) / rate.

Definition three_coins : law (R * R * R) := fun f =>
  turn_law (1 / 2) (fun x => turn_law (1 / 2) (fun y => turn_law (1 / 2) (fun z => f (x, y, z)))).

(** trade.eq5: Against the two repaired copies, any deterministic learner's expected gain is at
    most $T/16$. *)
Definition equation_5 : Prop :=
  forall delta T l, 0 < delta < 1 / 4 ->
    iid three_coins T (fun xs => earned full gft l (twin_pairs delta xs)) <= INR T * (1 / 16).

(** * §4.1. There are n blocks of width Δ ([wide]), each of m cells of width δ ([narrow]). *)
Definition tiles (n m : nat) (wide narrow : R) : Prop := INR n * wide = 1 /\ INR m * narrow = wide.

Definition hidden_set (rule : of_round (R * R)) n m wide narrow (i : nat) : law (R * R) :=
  fun f => average (n * m) (fun j => f (rule (INR i) (INR j) wide narrow)).

Definition off_grid (narrow : R) (pq : R * R) : Prop :=
  snd pq = fst pq /\ forall k, fst pq <> INR k * narrow.

(** trade.eq7: On the printed sets and the repaired ones, a price in the hidden block gains at least
    $\delta\Delta T$ in expectation. *)
Definition equation_7 : Prop :=
  forall rule n m wide narrow i p T, rule = printed_pair \/ rule = repaired_pair ->
    tiles n m wide narrow -> (i < n)%nat -> INR i * wide <= p <= (INR i + 1) * wide ->
    INR T * (narrow * wide) <= iid (hidden_set rule n m wide narrow i) T (total gft p p).

(** trade.thm4.feedback.repaired: On every repaired set, a price in cell $k$ of the $N$ sees $(1,
    1)$ with probability $1/N$, $(1, 0)$ with probability $k/N$, and otherwise $(0, 1)$. *)
Definition feedback_law : Prop :=
  forall n m wide narrow i k p g, tiles n m wide narrow -> (i < n)%nat -> (k < n * m)%nat ->
    INR k * narrow < p < INR (S k) * narrow ->
    hidden_set repaired_pair n m wide narrow i (fun sb => g (on two_bits (p, p) sb)) =
    (g (true, true) + INR k * g (true, false) + INR (n * m - S k) * g (false, true)) / INR (n * m).

(** trade.thm4.hiding.repaired: Let the last union of Equation 6 be $\bigcup_{k=1}^{\Delta/\delta -
    1} \{(i\Delta + k\delta, i\Delta + k\delta)\}$. Then for a deterministic learner that posts
    single prices off the grid, the whole history of feedback is independent of $i$. *)
Definition hiding : Prop :=
  forall n m wide narrow i l T f, tiles n m wide narrow -> (i < n)%nat ->
    (forall h, off_grid narrow (l h)) ->
    let mean i := iid (hidden_set repaired_pair n m wide narrow i) T
                      (fun v => f (history two_bits l v T)) in
    mean i = mean O.

(** trade.eq8.repaired: On the repaired sets, any deterministic learner that posts single prices off
    the grid has expected gain at most $\delta(\Delta^2 + (1 - \Delta)\delta)T$. *)
Definition equation_8 : Prop :=
  forall n m wide narrow l T, tiles n m wide narrow -> (forall h, off_grid narrow (l h)) ->
    average n (fun i => iid (hidden_set repaired_pair n m wide narrow i) T (earned two_bits gft l))
    <= INR T * (narrow * (wide ^ 2 + (1 - wide) * narrow)).

(** * §4.2 *)

(** trade.lemma2.variance: With $g = GFT(p)$, each estimate $x$ has $(x - g)^2 = g(1 - g) + (1 -
    2g)(x - g)$, and the last term has mean 0. *)
Definition variance : Prop :=
  forall s b p, in_unit s -> in_unit b -> in_unit p ->
    let g := gft p p s b in
    let error x := estimate_gft p (fst x) (snd x) s b - g in
    both uniform uniform (fun x => error x ^ 2) (g * (1 - g)) /\
    both uniform uniform (fun x => (1 - 2 * g) * error x) 0.

(** trade.eq9: For any estimates in $[0, 1]$, multiplicative weights on $K \ge 2$ prices has regret
    at most $2\sqrt{S \ln K}$ over the $S$ blocks. *)
Definition equation_9 : Prop :=
  forall blocks K g k, (2 <= K)%nat -> (0 < blocks)%nat -> (k < K)%nat ->
    (forall t k, in_unit (g t k)) ->
    experts_regret (learning_rate blocks K) K g blocks k <= 2 * sqrt (INR blocks * ln (INR K)).

(** trade.eq10: If each block is at least as long as the grid, then for every grid price $p$,
    $\sum_\tau GFT_\tau(p) - E \sum_\tau GFT_\tau(p_\tau) \le 2\sqrt{S \ln K}$. *)
Definition equation_10 : Prop :=
  forall T K blocks v, is_sequence T v -> (2 <= K)%nat -> (0 < blocks)%nat ->
    (forall b, b < blocks -> K <= block_length T blocks b)%nat ->
    let rate := learning_rate blocks K in
    let final seed := history one_bit (block_decomposition T K blocks rate seed) v T in
    let chosen seed b :=
      weighted_index K (weight rate (estimate T K blocks (fst seed) (final seed)) b) (snd seed b) in
    let gain prices := sum blocks (fun b => mean_gain T K blocks v b (prices b)) in
    exists mean, block_draws K blocks (fun seed => gain (chosen seed)) mean /\
      forall k, (k < K)%nat -> gain (fun _ => k) - mean <= 2 * sqrt (INR blocks * ln (INR K)).

(** trade.thm5.combination: With blocks of equal length $\Delta \ge K$, and multiplicative weights
    at the rate $\eta = 2\sqrt{(\ln K)/S}$, $R_T^2 \le 2\Delta\sqrt{S \ln K} + KS + \delta T$. *)
Definition combination : Prop :=
  forall K blocks size, (2 <= K <= size)%nat -> (0 < blocks)%nat ->
    let T := (size * blocks)%nat in
    let l := block_decomposition T K blocks (2 * sqrt (ln (INR K) / INR blocks)) in
    regret_at_most one_bit (block_draws K blocks) l gft T
      (2 * INR size * sqrt (INR blocks * ln (INR K)) + INR K * INR blocks + INR T / (INR K - 1)).

(** * §4.3 *)

(** The better of the prices 1/4 and 3/4. The best of all prices gains no less. *)
Definition best (v : sequence) : R :=
  If total gft (3 / 4) (3 / 4) v <= total gft (1 / 4) (1 / 4) v then 1 / 4 else 3 / 4.

Definition hindsight e T : R := iid (perturbed e) T (fun v => total gft (best v) (best v) v).
Definition regret_under e T l : R :=
  hindsight e T - 2 * iid (perturbed e) T (earned two_bits gft l).

(** The candidate regions, each with its forbidden corner. *)
Definition O1 (p q : R) : Prop := 1 / 6 <= p /\ p <= q /\ q <= 1 / 4.
Definition O2 (p q : R) : Prop := 3 / 4 <= p /\ p <= q /\ q <= 5 / 6.

(** trade.eq18.repaired: For $0 < \varepsilon \le 1/24$ and $\{i, j\} = \{1, 2\}$, a learner that
    avoids the three prices has regret at least $\varepsilon E^i[M_T(j) - M_T(i)]/3 + \varepsilon
    T/6$ under $P^i$. *)
Definition equation_18 : Prop :=
  forall e T l, Rabs e <= 1 / 24 -> (forall h, ~ forbidden (l h)) ->
    e / 3 * (visits O2 l e T - visits O1 l e T) + Rabs e / 6 * INR T <= regret_under e T l.

(** trade.eq23: A learner that avoids the three prices has regret at least $E^0[N_T]/48$ under
    $P^0$. *)
Definition equation_23 : Prop :=
  forall T l, (forall h, ~ forbidden (l h)) -> visits exploring l 0 T / 48 <= regret_under 0 T l.

(** The law of one round's feedback, and the chance of one signal. *)
Definition seen (e : R) (pq : R * R) : law (bool * bool) :=
  fun g => perturbed e (fun sb => g (on two_bits pq sb)).
Definition mass e pq z : R := seen e pq (fun y => If y = z then 1 else 0).

(** trade.eq35: For $0 \le p \le q \le 1$ and $0 < \varepsilon < 1/12$, the KL divergence of a
    round's feedback from $P^0$ to $P^i$ is 0 outside $X$. In $X$ it is at most $12\varepsilon^2 \le
    16\varepsilon^2$, and at most $9\varepsilon^2$ if $\varepsilon \le 1/24$. *)
Definition equation_35 : Prop :=
  forall e p q, Rabs e < 1 / 12 ->
    let term z := mass 0 (p, q) z * ln (mass 0 (p, q) z / mass e (p, q) z) in
    let KL := term (false, false) + term (false, true) + term (true, false) + term (true, true) in
    (forall z, mass e (p, q) z = 0 -> mass 0 (p, q) z = 0) /\
    (~ exploring p q -> KL = 0) /\ KL <= 12 * e ^ 2 /\ (Rabs e <= 1 / 24 -> KL <= 9 * e ^ 2).
