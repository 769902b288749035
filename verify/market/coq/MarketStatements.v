(** Hossain and Chen, Equilibrium and Learning in Fixed-Price Data Markets with Externality: the
    definitions and the statements, in the paper's order. A referee must read this file, and the
    model of Section 3 in Market.v. Formulas such as [squared_radius] are generated from the Python
    code, in MarketCode.v. Logarithms are natural. With k sellers, an order is a word of k bits.
    MarketExamples.v shows that the hypotheses can be met, and by any law of the noise. *)

From Gamecert Require Export Market Events Hamming.

(** * Section 3: equilibria and what they lose *)

Definition best (m : market) (value : nat -> R) (a : nat) : Prop :=
  (a < orders m)%nat /\ forall b, (b < orders m)%nat -> value b <= value a.

Definition dominant (m : market) (i a : nat) : Prop :=
  forall s, is_profile (shape m) s -> utility m i s <= utility m i (deviate s i a).

(** Buyer i has an order of greatest value, and every such order is dominant. *)
Definition best_is_dominant (m : market) (i : nat) (value : nat -> R) : Prop :=
  (exists a, best m value a) /\ forall a, best m value a -> dominant m i a.

(** The optimum has exactly [regret] more welfare than s. *)
Definition loses (m : market) (regret : R) (s : profile) : Prop :=
  within m regret s /\ exists t, is_profile (shape m) t /\ welfare m t - welfare m s = regret.

Definition only_equilibrium (m : market) (s : profile) : Prop :=
  forall t, equilibrium m t <-> t = s.

Definition is_market (n k : nat) (share : R) (m : market) : Prop :=
  buyers m = n /\ orders m = (2 ^ k)%nat /\ alpha m = share /\ in_model m.

(** * Section 4: known utilities *)

(** market.revenue-neutral: At every profile of every market, $\sum_i T_i = 0$. So welfare is the
    total gain less the total loss, whatever $\alpha$ is. *)
Definition revenue_neutrality : Prop := forall m s,
  sum (buyers m) (fun i => transaction_cost m i s) = 0 /\
  welfare m s = sum (buyers m) (fun i => gain m i (choice s i)) - total_loss m s.

(** market.thm1: Under independent externality with $\alpha = 0$, an order of greatest gain is
    dominant. The WRaE is at most $n$, and some instance has WRaE $\Theta(n)$. *)
Definition theorem_1 : Prop :=
  (forall m, (0 < orders m)%nat -> independent m -> alpha m = 0 ->
     (forall i, (i < buyers m)%nat -> best_is_dominant m i (gain m i)) /\
     (in_model m -> forall s, equilibrium m s -> within m (INR (buyers m)) s)) /\
  forall n epsilon, (2 <= n)%nat -> 0 < epsilon <= 1 ->
    exists m s, is_market n n 0 m /\ independent m /\
                only_equilibrium m s /\ loses m (INR n * (1 - epsilon)) s.

(** market.thm2: Under independent externality and for every $\alpha \in [0, 1]$, an order of
    greatest effective utility is dominant. Every equilibrium is within $n(1 - \alpha)$ of the
    optimum. For $n \ge 2$ no smaller bound holds, even for the best equilibrium. *)
Definition theorem_2 : Prop :=
  (forall m, (0 < orders m)%nat -> independent m ->
     (forall i, (i < buyers m)%nat -> best_is_dominant m i (effective m i)) /\
     (in_model m -> 0 <= alpha m <= 1 ->
      forall s, equilibrium m s -> within m (INR (buyers m) * (1 - alpha m)) s)) /\
  forall n share bound, (2 <= n)%nat -> 0 <= share <= 1 -> bound < INR n * (1 - share) ->
    exists m, is_market n 2 share m /\ independent m /\
              (exists s, equilibrium m s) /\ forall s, equilibrium m s -> ~ within m bound s.

(** * Section 5: learned utilities

    One buyer's history has the order that it bought in each round 0, 1, …, and the sample of
    effective utility that it got. Below, u is its expected effective utility, [effective m i]. *)

Record history := { bought : nat -> nat; reward : nat -> R }.

Section Online.
  Variables (k T : nat) (lambda : R).

  Definition distance (a b : nat) : R := INR (hamming k a b) / INR k.

  (** The closeness assumption, around the dominant order d. *)
  Definition close (u : nat -> R) (d : nat) : Prop := (d < 2 ^ k)%nat /\
    forall a, (a < 2 ^ k)%nat -> is_close lambda (distance a d) (1 / INR k) (u d - u a).

  Section History.
    Variable h : history.

    (** What the buyer knows of order a before round t. An order not yet bought has the mean 0. *)
    Definition pulls t a : R := INR (tally t (fun r => bought h r =? a)).
    Definition total t a : R := sum t (fun r => if bought h r =? a then reward h r else 0).
    Definition sample_mean t a : R := total t a / Rmax (pulls t a) 1.
    Definition radius t a : R := sqrt (squared_radius (ln (INR T)) (pulls t a)).
    Definition index t a : R := zooming_index (sample_mean t a) (radius t a).

    Definition covered t (active : list nat) (b : nat) : Prop := exists a,
      In a active /\ covers lambda (distance b a) (squared_radius (ln (INR T)) (pulls t a)).

    (** Round t of Algorithm 1. Any uncovered order may be activated, and ties may go any way. *)
    Definition zooming_round t (before after : list nat) : Prop :=
      ((forall b, (b < 2 ^ k)%nat -> covered t before b) /\ after = before \/
       exists b, (b < 2 ^ k)%nat /\ ~ covered t before b /\ after = b :: before) /\
      In (bought h t) after /\ forall a, In a after -> index t a <= index t (bought h t).

    (** Algorithm 1, from any first order. [active t] is the active set before round t. *)
    Definition zooms (active : nat -> list nat) : Prop :=
      (exists first, (first < 2 ^ k)%nat /\ active O = [first]) /\
      forall t, (t < T)%nat -> zooming_round t (active t) (active (S t)).

    (** This buyer's part of Lemma 1's event. *)
    Definition clean (u : nat -> R) : Prop :=
      forall t a, (t <= T)%nat -> (a < 2 ^ k)%nat -> Rabs (sample_mean t a - u a) <= radius t a.
  End History.

  (** Two histories that agree until round t's order is placed. *)
  Definition agree (t : nat) (g h : history) : Prop :=
    (forall r, (r <= t)%nat -> bought g r = bought h r) /\
    (forall r, (r < t)%nat -> reward g r = reward h r).

  (** The history [h x] depends on an outcome x of all that is random, the other buyers and the
      buyer's own coins included. Performance, price, externality and α are in [0, 1], so a reward
      is in [−1 − price, 1 − price]. Given the buyer's past, its mean is u of the order bought.
      Nothing else is assumed of its law, which may change with the past. *)
  Definition noisy {A} (E : expectation A) (h : A -> history) (u : nat -> R) : Prop :=
    exists price : nat -> R,
      (forall a, (a < 2 ^ k)%nat -> 0 <= price a <= 1 /\ -1 <= u a + price a <= 1) /\
      forall t, (t < T)%nat ->
        (forall x, (bought (h x) t < 2 ^ k)%nat /\
                   -1 <= reward (h x) t + price (bought (h x) t) <= 1) /\
        unbiased E (fun x y => agree t (h x) (h y)) (fun x => reward (h x) t - u (bought (h x) t)).

  (** Section 5's setting for one buyer. *)
  Definition learns {A} (E : expectation A) (h : A -> history) (u : nat -> R) (d : nat) : Prop :=
    (1 <= k)%nat /\ 0 < lambda /\ close u d /\ noisy E h u /\
    forall x, exists active, zooms (h x) active.

  (** The same for one history. The bound on T or λ lets a new order cover the whole cube. *)
  Definition zooming_run (h : history) (active : nat -> list nat) (u : nat -> R) (d : nat) : Prop :=
    (1 <= k)%nat /\ 0 < lambda /\ ((21 <= T)%nat \/ (2 <= T)%nat /\ lambda <= 2) /\ close u d /\
    (forall a, (a < 2 ^ k)%nat -> -2 <= u a <= 1) /\ zooms h active.

  (** Definition 4. *)
  Definition effective_regret {A} (E : expectation A) (h : A -> history) (u : nat -> R) d : R :=
    E (fun x => sum T (fun t => u d - u (bought (h x) t))).

  (** Definition 5, against the profile s. Buyer i has the history [h i x]. *)
  Definition welfare_regret {A} (E : expectation A) (h : nat -> A -> history) m s : R :=
    E (fun x => sum T (fun t =>
      welfare m s - welfare m (map (fun i => bought (h i x) t) (seq 0 (buyers m))))).

  Definition all_learn {A} (E : expectation A) (h : nat -> A -> history) (m : market) : Prop :=
    orders m = (2 ^ k)%nat /\ independent m /\ in_model m /\
    forall i, (i < buyers m)%nat -> exists d, learns E (h i) (effective m i) d.

  (** The two terms of Theorem 3, and the bound with its constants. *)
  Definition near_term : R := INR k ^ 2 * sqrt (INR T * ln (INR T)).
  Definition far_term : R := INR k ^ 3 * ln (INR T) ^ 2 * Rpower 2 (3 * INR k / 4).
  Definition zooming_bound : R := 12 * near_term + 2 * 10 ^ 7 * far_term / lambda.
End Online.

(** market.covering: Let a buyer's gaps, which the model keeps in $[0, 3]$, be close with
    $\lambda > 0$, and let $T \ge 21$, or $T \ge 2$ and $\lambda \le 2$. Whenever the buyer chooses,
    every order is covered by an active one. *)
Definition always_covered : Prop := forall k T lambda h active u d,
  zooming_run k T lambda h active u d ->
  forall t b, (t < T)%nat -> (b < 2 ^ k)%nat -> covered k T lambda h t (active (S t)) b.

(** market.lemma1.buyer: For $T \ge 2$ and any learner, with probability at least $1 - 2/T^3$, every
    order's mean is within its radius in every round. *)
Definition lemma_1_buyer : Prop := forall k T A (E : expectation A) h u, (2 <= T)%nat ->
  noisy k T E h u -> 1 - 2 / INR T ^ 3 <= probability E (fun x => clean k T (h x) u).

(** market.lemma1: For $T \ge 2$ and $n \le T$ buyers, with probability at least $1 - 2/T^2$, every
    buyer's mean of every order is within its radius in every round. *)
Definition lemma_1 : Prop := forall n k T A (E : expectation A) h u, (2 <= T)%nat -> (n <= T)%nat ->
  (forall i, (i < n)%nat -> noisy k T E (h i) (u i)) ->
  1 - 2 / INR T ^ 2 <= probability E (fun x => forall i, (i < n)%nat -> clean k T (h i x) (u i)).

(** market.lemma2.pulls: Under the conditions for covering, and on the buyer's clean event, every
    order has $n_t \Delta^2 \le 108 \ln T$ in every round. *)
Definition lemma_2_pulls : Prop := forall k T lambda h active u d,
  zooming_run k T lambda h active u d -> clean k T h u ->
  forall t a, (t <= T)%nat -> pulls h t a * (u d - u a) ^ 2 <= 108 * ln (INR T).

(** market.lemma2.separation is false: At $\lambda = 1$ and on the clean event, two active orders
    have $D \ge \max(1/k, \min(\Delta_1, \Delta_2)/3)$. *)
Definition lemma_2_separation_fails : Prop := exists k T h active u d a b,
  zooming_run k T 1 h active u d /\ clean k T h u /\
  (* A price of 3/5 allows these means and rewards, with no externality. *)
  u O = 0 /\ (forall c, -3 / 5 <= u c <= 2 / 5) /\ (forall t, -3 / 5 <= reward h t <= 2 / 5) /\
  In a (active T) /\ In b (active T) /\ a <> b /\ distance k a b < Rmin (u d - u a) (u d - u b) / 3.

(** market.lemma2.separation.repaired: Under the conditions for covering, and on the buyer's clean
    event, two active orders have $D \ge 1/k$ and $\lambda D > \min(\Delta_1, \Delta_2)/4$. *)
Definition lemma_2_separation : Prop := forall k T lambda h active u d,
  zooming_run k T lambda h active u d -> clean k T h u ->
  forall t a b, (t <= T)%nat -> In a (active t) -> In b (active t) -> a <> b ->
    1 / INR k <= distance k a b /\ Rmin (u d - u a) (u d - u b) / 4 < lambda * distance k a b.

(** market.lemma3.repaired: For every $k$ and $\ell \ge 1$, words at distance $\ell$ from one word,
    and pairwise more than $(\ell - 1)/4$ apart, number at most $M = 2600 (k + 1)^2 \cdot
    1.63^k$. *)
Definition lemma_3_spheres : Prop := forall k l origin (code : nat -> bool), (1 <= l)%nat ->
  (forall a, (a < 2 ^ k)%nat -> code a = true -> hamming k a origin = l) ->
  (forall a b, (a < b < 2 ^ k)%nat -> code a = true -> code b = true ->
               (l - 1 < 4 * hamming k a b)%nat) ->
  INR (tally (2 ^ k) code) <= 2600 * (INR k + 1) ^ 2 * (163 / 100) ^ k.

(** Centres at distances r to 2r from the origin. However r/3 is rounded, they are r/3 − 1 apart. *)
Definition shell_packing (k r origin : nat) (code : nat -> bool) : Prop :=
  (forall a, a < 2 ^ k -> code a = true -> r <= hamming k a origin <= 2 * r)%nat /\
  (forall a b, a < b < 2 ^ k -> code a = true -> code b = true -> r <= 3 * hamming k a b + 3)%nat.

(** market.lemma3.powers-of-two: If $k$ is a power of two, the packings of the shells total
    $O(k^2 \log k \cdot 2^{0.743k})$. *)
Definition lemma_3_powers_of_two : Prop := forall m origin code, let k := (2 ^ m)%nat in
  (forall j, (j < m - 2)%nat -> shell_packing k (2 ^ (j + 2)) origin (code j)) ->
  sum (m - 2) (fun j => INR (tally (2 ^ k) (code j)))
  <= INR m * (3 ^ 30 * (INR k + 1) ^ 2 * Rpower 2 (743 / 1000 * INR k)).

(** market.thm3: For $T \ge 2$ and gaps that are close with a fixed $\lambda > 0$, each buyer has
    $R_d(T) = O(k^2 \sqrt{T \log T}) + O(k^3 \log^2 T \cdot 2^{3k/4})$. *)
Definition theorem_3 : Prop := forall k T lambda A (E : expectation A) h u d, (2 <= T)%nat ->
  learns k T lambda E h u d -> effective_regret T E h u d <= zooming_bound k T lambda.

(** market.thm3.sharper: For any number of buyers, any $k$ and $T \ge 2$, and gaps that are close
    with a fixed $\lambda > 0$, Algorithm 1 has $R_d(T) = O(\sqrt{kT \log T} + 2^{0.71k} \log
    T)$. *)
Definition theorem_3_sharper : Prop := forall k T lambda A (E : expectation A) h u d,
  (2 <= T)%nat -> learns k T lambda E h u d ->
  effective_regret T E h u d <= sqrt (108 * INR k * INR T * ln (INR T))
    + 108 * 2600 * exp 25 * Rpower 2 (71 / 100 * INR k) * ln (INR T) / lambda + 6 / INR T ^ 2.

(** market.thm4.sharper: For any learners, and with no closeness, $R_w(T) \le nT(1 - \alpha) +
    \sum_i R_d^i(T)$. *)
Definition theorem_4_sharper : Prop := forall m T A (E : expectation A) h d s,
  independent m -> in_model m -> alpha m <= 1 -> is_profile (shape m) s ->
  (forall i, (i < buyers m)%nat -> best m (effective m i) (d i) /\
                                   forall x t, (t < T)%nat -> (bought (h i x) t < orders m)%nat) ->
  welfare_regret T E h m s <= INR T * INR (buyers m) * (1 - alpha m)
    + sum (buyers m) (fun i => effective_regret T E (h i) (effective m i) (d i)).

(** market.thm4: $R_w(T) \le O(Tn(1 - \alpha)) + \sum_i R_d^i(T)$. If every buyer zooms, on gaps
    that are close, that is $O(Tn(1 - \alpha) + nk^2 \sqrt{T \log T} + nk^3 \log^2 T \cdot
    2^{3k/4})$. *)
Definition theorem_4 : Prop := theorem_4_sharper /\
  forall m k T lambda A (E : expectation A) h s, (2 <= T)%nat -> alpha m <= 1 ->
    all_learn k T lambda E h m -> is_profile (shape m) s ->
    welfare_regret T E h m s <= INR (buyers m) * (INR T * (1 - alpha m) + zooming_bound k T lambda).

(** market.cor1: Let $a = k^2 \sqrt{T \log T}$, $b = k^3 2^{3k/4} \log^2 T$ and $\alpha = \max(0, 1
    - \min(a, b)/T)$. If every buyer zooms, on gaps that are close at this $\alpha$, then $R_w(T) =
    O(na + nb)$. *)
Definition corollary_1 : Prop := forall m k T lambda A (E : expectation A) h s, (2 <= T)%nat ->
  alpha m = scheduled_alpha (near_term k T / INR T) (far_term k T / INR T) ->
  all_learn k T lambda E h m -> is_profile (shape m) s ->
  welfare_regret T E h m s <= INR (buyers m) * (near_term k T + zooming_bound k T lambda).

(** * Section 6: joint externality *)

(** market.thm5: For two buyers, any number of sellers and any $\alpha \in [0, 1]$ other than 1/2,
    some market within the model has no pure equilibrium. *)
Definition theorem_5 : Prop := forall k share, (1 <= k)%nat -> 0 <= share <= 1 -> share <> 1 / 2 ->
  exists m, is_market 2 k share m /\ forall s, ~ equilibrium m s.

Definition symmetrised (m : market) : market :=
  {| buyers := buyers m; orders := orders m; alpha := 0; gain := gain m;
     loss i j a b := (loss m i j a b + loss m j i b a) / 2 |}.

(** market.lemma4: A joint market at $\alpha = 1/2$ has the same utilities as a market with
    symmetric losses and no transaction cost. *)
Definition lemma_4 : Prop := forall m, alpha m = 1 / 2 ->
  symmetric (symmetrised m) /\
  forall i s, utility (symmetrised m) i s = utility m i s /\
              transaction_cost (symmetrised m) i s = 0.

(** Buyer i's turn leads from s to t: it takes a best order, and stays if it already has one. *)
Definition turn (m : market) (i : nat) (s t : profile) : Prop :=
  exists a, (a < orders m)%nat /\ t = deviate s i a /\
    (forall b, (b < orders m)%nat -> utility m i (deviate s i b) <= utility m i t) /\
    (utility m i t <= utility m i s -> t = s).

(** market.thm6: With symmetric losses there is a pure equilibrium. Sequential best response reaches
    one from any profile, if a buyer moves only on a strict gain. *)
Definition theorem_6 : Prop := forall m, (0 < orders m)%nat -> symmetric m ->
  (exists s, equilibrium m s) /\
  (* A turn can always be taken, *)
  (forall i s, (i < buyers m)%nat -> is_profile (shape m) s -> exists t, turn m i s t) /\
  (* and every run in which the buyers take turns comes to rest at an equilibrium. *)
  forall run : nat -> profile, (0 < buyers m)%nat -> is_profile (shape m) (run O) ->
    (forall k, turn m (k mod buyers m) (run k) (run (S k))) ->
    exists k, equilibrium m (run k) /\ forall later, run (later + k)%nat = run k.

(** market.thm7: For $n \ge 2$ and $0 < \epsilon \le 1/6$, some symmetric market has an equilibrium
    that loses $n - (n + 6)\epsilon$, which is $\Omega(n)$, and another that loses $2\epsilon$. *)
Definition theorem_7 : Prop := forall n epsilon, (2 <= n)%nat -> 0 < epsilon <= 1 / 6 ->
  exists m, is_market n 2 0 m /\ symmetric m /\
    (exists s, equilibrium m s /\ loses m (INR n - (INR n + 6) * epsilon) s) /\
    (exists s, equilibrium m s /\ loses m (2 * epsilon) s).

(** market.thm8: Every symmetric market whose total loss is always in $[0, n]$ has a pure
    equilibrium within $n/2$ of the optimum. That includes every symmetric market within the
    model. *)
Definition theorem_8 : Prop := forall m, (0 < orders m)%nat -> symmetric m ->
  (forall s, is_profile (shape m) s -> 0 <= total_loss m s <= INR (buyers m)) \/ in_model m ->
  exists s, equilibrium m s /\ within m (INR (buyers m) / 2) s.

(** market.thm8.joint: At $\alpha = 1/2$, every joint market within the model has a pure equilibrium
    within $n/2$ of the optimum. *)
Definition theorem_8_joint : Prop := forall m,
  (0 < orders m)%nat -> in_model m -> alpha m = 1 / 2 ->
  exists s, equilibrium m s /\ within m (INR (buyers m) / 2) s.

(** market.thm8.tight: For $n \ge 2$ and $0 < \epsilon \le 1/2$, some symmetric market within the
    model has one equilibrium, and it loses $n(1/2 - \epsilon)$. *)
Definition theorem_8_tight : Prop := forall n epsilon, (2 <= n)%nat -> 0 < epsilon <= 1 / 2 ->
  exists m s, is_market n 1 0 m /\ symmetric m /\
              only_equilibrium m s /\ loses m (INR n * (1 / 2 - epsilon)) s.
