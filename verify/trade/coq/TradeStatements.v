(** Azar, Fiat and Fusco, An α-regret analysis of Adversarial Bilateral Trade: the definitions and
    the statements, in the paper's order. Rounds, blocks and prices are counted from 0.

    Words that are not defined here are Python functions (TradeCode.v), or come from Games.v,
    Expectations.v and Chance.v. *)

From Gamecert Require Export Chance Trade.

(** * §2. The protocol *)

(** Each round has a seller's valuation s and a buyer's valuation b. *)
Definition sequence := list (R * R).
Definition valuations (v : sequence) (t : nat) : R * R := nth t v (0, 0).
Definition is_sequence (T : nat) (v : sequence) : Prop :=
  length v = T /\ Forall (fun sb => in_unit (fst sb) /\ in_unit (snd sb)) v.

Definition two_prices (pq : R * R) : Prop := 0 <= fst pq /\ fst pq <= snd pq /\ snd pq <= 1.
Definition one_price (pq : R * R) : Prop := in_unit (fst pq) /\ snd pq = fst pq.

(** A feedback ([full], [two_bits], [one_bit]) or a value ([gft], [social_welfare]) is a function
    of p, q, s and b. *)
Definition of_round (A : Type) := R -> R -> R -> R -> A.
Definition on {A} (f : of_round A) (pq sb : R * R) : A := f (fst pq) (snd pq) (fst sb) (snd sb).
Definition full : of_round (R * R) := fun p q s b => (s, b).

(** What fixed prices earn. *)
Definition total (value : of_round R) (p q : R) (v : sequence) : R :=
  sum (length v) (fun t => on value (p, q) (valuations v t)).

(** A deterministic learner posts prices that depend on the feedback so far, oldest first. *)
Definition strategy (Signal : Type) := list Signal -> R * R.

Section Protocol.
  Context {Signal : Type} (feedback : of_round Signal).

  Fixpoint history (l : strategy Signal) (v : sequence) (t : nat) : list Signal :=
    match t with
    | O => []
    | S t => let h := history l v t in h ++ [on feedback (l h) (valuations v t)]
    end.

  Definition earned (value : of_round R) (l : strategy Signal) (v : sequence) : R :=
    sum (length v) (fun t => on value (l (history l v t)) (valuations v t)).

  (** The minimax α-regret is at least [bound]. A randomised learner draws a seed from any law and
      then follows a strategy. Its regret is a supremum, so it passes any number below [bound]. *)
  Definition minimax_at_least (allowed : R * R -> Prop) value alpha T bound : Prop :=
    forall (Seed : Type) (E : expectation Seed) (l : Seed -> strategy Signal),
      (forall seed h, allowed (l seed h)) -> forall below, below < bound ->
      exists v p, is_sequence T v /\ in_unit p /\
        below < total value p p v - alpha * E (fun seed => earned value (l seed) v).

  (** The learner whose seed is these uniform draws has 2-regret at most [bound]. *)
  Definition regret_at_most {Seed} (P : draws Seed) (l : Seed -> strategy Signal) value T bound :=
    forall v, is_sequence T v ->
      exists mean, P (fun seed => earned value (l seed) v) mean /\
        forall p q, in_unit p -> total value p q v - 2 * mean <= bound.
End Protocol.

(** The prices Q 0 = 0 ≤ Q 1 ≤ … ≤ Q n = 1, with no gap above δ. *)
Definition is_grid (Q : nat -> R) (n : nat) (delta : R) : Prop :=
  Q O = 0 /\ Q n = 1 /\ forall k, (k < n)%nat -> 0 <= Q (S k) - Q k <= delta.

(** trade.claim1: For any sequence, grid $Q$ and price $p$, $\sum_t GFT_t(p) \le 2 \max_{q \in Q}
    \sum_t GFT_t(q) + \delta(Q) T$. So any learner's 2-regret is at most twice its regret against
    $Q$, plus $\delta(Q) T$. *)
Definition claim_1 : Prop :=
  forall v Q n delta p q, is_grid Q n delta -> in_unit p ->
    exists k, (k <= n)%nat /\ forall mean,
      total gft p q v - 2 * mean <= 2 * (total gft (Q k) (Q k) v - mean) + delta * INR (length v).

(** * §3. Full feedback *)

(** trade.thm1: With full feedback, for all $\varepsilon \in (0, 1]$ and all $T$,
    $R_T^{2-\varepsilon,\star} \ge \varepsilon T/8$. *)
Definition theorem_1 : Prop :=
  forall eps T, 0 < eps <= 1 -> minimax_at_least full two_prices gft (2 - eps) T (eps * INR T / 8).

(** Multiplicative weights: expert k's weight before round t, if it gains [g t k] in round t. *)
Fixpoint weight (rate : R) (g : nat -> nat -> R) (t k : nat) : R :=
  match t with O => 1 | S t => weight rate g t k * update_factor rate (g t k) end.

Definition learning_rate (rounds experts : nat) : R :=
  sqrt (squared_rate (ln (INR experts)) (INR rounds)).

(** Price k of K evenly spaced prices. *)
Definition price (K k : nat) : R := grid_price (INR k) (INR (pred K)).

Definition weights_learner (K : nat) (rate : R) (choice : nat -> R) : strategy (R * R) := fun h =>
  let gain t k := on gft (price K k, price K k) (valuations h t) in
  let p := price K (weighted_index K (weight rate gain (length h)) (choice (length h))) in
  (p, p).

Definition full_feedback_bound (value : of_round R) : Prop :=
  forall T, (9 <= T)%nat ->
    let l := weights_learner (S T) (learning_rate T T) in
    (forall seed h, one_price (l seed h)) /\
    regret_at_most full (many T uniform) l value T (5 * sqrt (INR T * ln (INR T))).

(** trade.thm2: For $T \ge 9$, multiplicative weights on the prices $i/T$ has $R_T^2 \le 5\sqrt{T
    \ln T}$. *)
Definition theorem_2 : Prop := full_feedback_bound gft.

(** trade.lemma1: For every $n \ge 1$, not only large $n$, $E|S_n| \ge \sqrt{n/2} \ge
    (2/3)\sqrt{n}$. *)
Definition lemma_1 : Prop :=
  forall n, 2 / 3 * sqrt (INR n) <= sqrt (INR n / 2) <= random_walk n Rabs.

(** trade.thm3: For every $T \ge 1$, not only large $T$, $R_T^{2,\star} \ge \sqrt{T}/13$. *)
Definition theorem_3 : Prop :=
  forall T, minimax_at_least full two_prices gft 2 T (sqrt (INR T) / 13).

(** * §4.1. One price *)

(** trade.thm4: For all $T$ and all $\alpha > 1$, $R_T^{\alpha,\star} \ge T/(128\alpha^3)$. *)
Definition theorem_4 : Prop :=
  forall alpha T, 1 < alpha ->
    minimax_at_least two_bits one_price gft alpha T (INR T / (128 * alpha ^ 3)).

(** * §4.2. Two prices and one bit *)

(** trade.lemma2: For all $s, b, p \in [0, 1]$, $E[\widehat{GFT}(p)] = GFT(p)$. *)
Definition lemma_2 : Prop :=
  forall s b p, in_unit s -> in_unit b -> in_unit p ->
    both uniform uniform (fun x => estimate_gft p (fst x) (snd x) s b) (gft p p s b).

(** Fisher and Yates: the k-th index swaps place k with a place that much further on. *)
Fixpoint shuffle (indices : list nat) : list nat :=
  match indices with
  | [] => []
  | j :: rest => j :: map (fun x => if S x =? j then O else S x) (shuffle rest)
  end.

Definition injection (size K : nat) (u : nat -> R) : list nat :=
  shuffle (table K (fun k => weighted_index (size - k) (fun _ => 1) (u k))).

Section BlockDecomposition.
  Variables (T K blocks : nat) (rate : R).

  (** A block has a draw for each price's round, and a coin and a draw for each price's probe.
      One more draw for each block chooses the price to post. *)
  Definition probe_seed : Type := (nat -> R) * (nat -> R * R).
  Definition probe_draws : draws probe_seed :=
    both (many K uniform) (many K (both uniform uniform)).
  Definition block_draws := both (many blocks probe_draws) (many blocks uniform).

  Definition start (b : nat) : nat := b * T / blocks.
  Definition block_of (t : nat) : nat := (S t * blocks - 1) / T.
  Definition block_length (b : nat) : nat := start (S b) - start b.

  (** Where in block b each price is probed. In a block shorter than the grid, some are not. *)
  Definition slots (b : nat) (x : probe_seed) := injection (Nat.max (block_length b) K) K (fst x).

  Definition estimate (probes : nat -> probe_seed) (h : list bool) (b k : nat) : R :=
    let slot := nth k (slots b (probes b)) O in
    if ((slot <? block_length b) && nth (start b + slot) h false)%bool then 1 else 0.

  Definition block_decomposition (seed : (nat -> probe_seed) * (nat -> R)) (h : list bool) :=
    let (probes, choice) := seed in
    let b := block_of (length h) in
    match find (fun k => nth k (slots b (probes b)) O =? length h - start b) (seq 0 K) with
    | Some k => let (coin, draw) := snd (probes b) k in probe_prices (price K k) coin draw
    | None => let p := price K (weighted_index K (weight rate (estimate probes h) b) (choice b)) in
              (p, p)
    end.
End BlockDecomposition.

(** What price k gains in block b, on average. *)
Definition mean_gain T K blocks (v : sequence) b k : R :=
  average (block_length T blocks b)
          (fun i => on gft (price K k, price K k) (valuations v (start T blocks b + i))).

(** trade.lemma3: For any valuations, any block $\tau$ at least as long as the grid, and any grid
    price $p$, the expected estimate is the mean of $GFT_t(p)$ over the block. *)
Definition lemma_3 : Prop :=
  forall T K blocks rate v b k, is_sequence T v -> 0 <= rate -> (b < blocks)%nat ->
    (k < K)%nat -> (2 <= K <= block_length T blocks b)%nat ->
    let final seed := history one_bit (block_decomposition T K blocks rate seed) v T in
    block_draws K blocks (fun seed => estimate T K blocks (fst seed) (final seed) b k)
                (mean_gain T K blocks v b k).

(** ⌈T^¼⌉ + 1 prices and ⌊√T⌋ blocks. *)
Definition block_parameters (T : nat) : nat * nat :=
  (Nat.sqrt (Nat.sqrt (T - 1)) + 2, Nat.sqrt T)%nat.

Definition one_bit_bound (value : of_round R) : Prop :=
  forall T, (2 <= T)%nat ->
    let (K, blocks) := block_parameters T in
    let l := block_decomposition T K blocks (learning_rate blocks K) in
    (forall seed h, (forall b k, in_unit (snd (snd (fst seed b) k))) -> two_prices (l seed h)) /\
    regret_at_most one_bit (block_draws K blocks) l value T
      (5 * Rpower (INR T) (3 / 4) * sqrt (ln (INR T))).

(** trade.thm5: For $T \ge 2$, Block-Decomposition with $K = \lceil T^{1/4} \rceil + 1$ prices and
    $S = \lfloor \sqrt{T} \rfloor$ blocks has $R_T^2 \le 5T^{3/4}\sqrt{\ln T}$. *)
Definition theorem_5 : Prop := one_bit_bound gft.

(** * §4.3. Two prices and two bits *)

(** One round's valuations under the perturbation e. P⁰, P¹ and P² have e = 0, ε and −ε. *)
Definition perturbed (e : R) : law (R * R) := fun f =>
  sum 8 (fun k => let (sb, chance) := nth k (eight_point e) (0, 0, 0) in chance * f sb).

(** S*, the uniform mixture of the three. *)
Definition hard_sequence (eps : R) (T : nat) : law sequence := fun f =>
  average 3 (fun i => iid (perturbed (scenario eps (INR i / 3))) T f).

Definition forbidden (pq : R * R) : Prop := In pq [(1 / 2, 1 / 2); (1 / 4, 1 / 4); (3 / 4, 3 / 4)].

(** The price in hindsight may depend on the whole sequence. *)
Definition avoiding_bound (constant : R) : Prop :=
  forall T, (1 <= T)%nat -> exists eps (best : sequence -> R),
    0 < eps < 1 / 12 /\ (forall v, in_unit (best v)) /\
    forall l, (forall h, two_prices (l h) /\ ~ forbidden (l h)) ->
      constant * Rpower (INR T) (2 / 3) <=
      hard_sequence eps T (fun v => total gft (best v) (best v) v - 2 * earned two_bits gft l v).

(** trade.lemma4: For a certain $\varepsilon \in (0, 1/12)$, any deterministic learner that never
    posts $p_0$, $p_1$ or $p_2$ to both sides has expected 2-regret at least $T^{2/3}/144$ against
    $S^*$. *)
Definition lemma_4 : Prop := avoiding_bound (1 / 144).

(** trade.lemma4.sharp: For every $T \ge 1$ there is an $\varepsilon \in (0, 1/12)$ for which any
    deterministic learner that avoids the three prices has expected 2-regret at least
    $(5/648)T^{2/3}$. *)
Definition lemma_4_sharp : Prop := avoiding_bound (5 / 648).

(** The expected number of rounds with prices in a region, such as the exploration region X. *)
Definition visits (region : R -> R -> Prop) (l : strategy (bool * bool)) (e : R) (T : nat) : R :=
  iid (perturbed e) T (earned two_bits (fun p q _ _ => If region p q then 1 else 0) l).

Definition exploring (p q : R) : Prop := p < 1 / 6 \/ 5 / 6 < q.

(** d is at most [scale] times the bound on total variation, as printed and as sharpened. *)
Definition within (scale : R) (l : strategy (bool * bool)) (e : R) (T : nat) (d : R) : Prop :=
  let N := visits exploring l 0 T in
  Rabs d <= scale * (4 * Rabs e * sqrt N) /\
  (Rabs e <= 1 / 24 -> d ^ 2 <= scale ^ 2 * (9 * e ^ 2 * N / 2)).

(** trade.claim3: For $0 < \varepsilon < 1/12$ and any $i, j \in \{1, 2\}$, $|E^i[M_T(j)] -
    E^0[M_T(j)]|$ is at most $T$ times each of Claim 4's bounds, and so at most $4\varepsilon
    T\sqrt{E^0[N_T]}$. *)
Definition claim_3 : Prop :=
  forall l e T region, Rabs e < 1 / 12 ->
    within (INR T) l e T (visits region l e T - visits region l 0 T).

Definition two_bit_bound (constant : R) : Prop :=
  forall T, (1 <= T)%nat ->
    minimax_at_least two_bits two_prices gft 2 T (constant * Rpower (INR T) (2 / 3)).

(** trade.thm6: For every $T$, $R_T^{2,\star} \ge T^{2/3}/288$. *)
Definition theorem_6 : Prop := two_bit_bound (1 / 288).

(** trade.thm6.sharp: With two prices and two bits, $R_T^{2,\star} \ge (5/1296)T^{2/3}$ for every
    $T$. *)
Definition theorem_6_sharp : Prop := two_bit_bound (5 / 1296).

(** * §5. Social welfare *)

(** trade.welfare.lower: With full feedback, for $\varepsilon \in (0, 1]$ and all $T$, the minimax
    $(2 - \varepsilon)$-regret in social welfare is at least $\varepsilon^2 T/8$. *)
Definition welfare_lower : Prop :=
  forall eps T, 0 < eps <= 1 ->
    minimax_at_least full two_prices social_welfare (2 - eps) T (eps ^ 2 * INR T / 8).

(** trade.welfare: Theorems 2 and 5 hold for the 2-regret in social welfare, and no learner has
    sublinear $\alpha$-regret in social welfare for $\alpha < 2$. *)
Definition welfare : Prop :=
  full_feedback_bound social_welfare /\ one_bit_bound social_welfare /\ welfare_lower.

(** * Appendix A *)

(** trade.claim4: For $0 < \varepsilon < 1/12$, the laws of the feedback up to any round under $P^i$
    and $P^0$ are within $4\varepsilon\sqrt{E^0[N_T]}$ in total variation. For $\varepsilon \le
    1/24$ the square of that distance is at most $9\varepsilon^2 E^0[N_T]/2$. *)
Definition claim_4 : Prop :=
  forall l e T t (event : list (bool * bool) -> Prop), Rabs e < 1 / 12 -> (t <= T)%nat ->
    let chance e :=
      iid (perturbed e) T (fun v => If event (history two_bits l v t) then 1 else 0) in
    within 1 l e T (chance e - chance 0).
