(** The nested intervals, Theorem 1, and its counterpart for social welfare. *)

From Gamecert Require Export Rounds.
From Gamecert Require AdversaryRuns.

Section Offers.
  Context {State X : Type} (next : State -> X -> State) (offer : State -> X -> R * R).
  Variable reached : State -> Prop.
  Hypothesis kept : forall state x, reached state -> reached (next state x).

  Lemma offers_all (P : R * R -> Prop) xs : (forall state x, reached state -> P (offer state x)) ->
    forall state, reached state ->
      length (offers next offer state xs) = length xs /\ Forall P (offers next offer state xs).
  Proof.
    intros all. induction xs as [|x xs IH]; intros state H; [split; constructor|].
    destruct (IH _ (kept state x H)). split; cbn; auto.
  Qed.

  (** A round's draw is independent of its prices, so a bound for one round adds up. *)
  Lemma offers_earned {Signal} (feedback : of_round Signal) value D c T :
    finite_law (fun _ => True) D ->
    (forall state pq, reached state -> D (fun x => on value pq (offer state x)) <= c) ->
    forall l state, reached state ->
      iid D T (fun xs => earned feedback value l (offers next offer state xs)) <= INR T * c.
  Proof.
    intros H round. induction T; intros l state R; [cbn; lra|]. rewrite iid_first, S_INR.
    apply Rle_trans with (D (fun x => on value (l []) (offer state x) + INR T * c)).
    - apply (law_le H). intros x _. cbn [offers].
      erewrite (law_eq (iid D T)) by (intros; apply earned_first). linear (finite_iid _ D T H).
      auto using Rplus_le_compat_l.
    - linear H. generalize (round state (l []) R). lra.
  Qed.
End Offers.

Definition is_copy (k : copy) : Prop :=
  let '(low, c, d, high) := k in low <= c /\ c < d /\ d <= high.
Definition in_range (k : copy) : Prop := let '(low, _, _, high) := k in 0 <= low /\ high <= 1.

Definition reached (k : copy) (i : interval) : Prop :=
  let '(low, c, d, high) := k in
  is_copy k /\ c <= lower i /\ lower i < upper i /\ upper i <= d /\
  (upper i - lower i) * power i = d - c.

Lemma turned_third k i turn : reached k i -> turned k i turn =
  nested_step (lower i) (upper i) (2 / 3 * (upper i - lower i)) turn (fst (fst (fst k))) (snd k).
Proof.
  destruct k as [[[low c] d] high]. unfold reached, is_copy, turned, repaired_step.
  intros (? & ? & ? & ? & width). f_equal. rewrite <- width. field. nra.
Qed.

(** Spells out the next interval and offer of the copy that has reached H. *)
Ltac turn H := unfold next_interval, nested_offer; rewrite !(turned_third _ _ _ H).

Lemma reached_first k : is_copy k -> reached k (first_interval k).
Proof. destruct k as [[[low c] d] high]. cbn. lra. Qed.

Lemma reached_next k i x : reached k i -> reached k (next_interval k i x).
Proof. intros H. turn H. destruct k as [[[low c] d] high]. cbn in *. branches; lra. Qed.

Lemma nested_turn k i x : reached k i -> let j := next_interval k i x in
  lower i <= lower j /\ upper j <= upper i /\ power j = 3 * power i /\
  fst (nested_offer k i x) <= lower j /\ upper j <= snd (nested_offer k i x).
Proof. intros H. turn H. destruct k as [[[low c] d] high]. cbn in *. branches; lra. Qed.

Lemma nested_units k i x : in_range k -> reached k i ->
  in_unit (fst (nested_offer k i x)) /\ in_unit (snd (nested_offer k i x)).
Proof.
  intros R H. turn H. destruct k as [[[low c] d] high]. unfold in_unit. cbn in *. branches; lra.
Qed.

Lemma reached_width k i : reached k i -> lower i < upper i.
Proof. destruct k as [[[low c] d] high]. cbn. lra. Qed.

Lemma reached_unit k i : in_range k -> reached k i -> in_unit (lower i).
Proof. destruct k as [[[low c] d] high]. unfold in_unit. cbn. lra. Qed.

Lemma nested_turns k turns : forall i, reached k i -> let j :=
  fold_left (next_interval k) turns i in
  reached k j /\ lower i <= lower j /\ upper j <= upper i /\ power j = 3 ^ length turns * power i /\
  forall sb, In sb (offers (next_interval k) (nested_offer k) i turns) ->
    fst sb <= lower j /\ upper j <= snd sb.
Proof.
  induction turns as [|x turns IH]; intros i H; cbn; [intuition lra|].
  destruct (IH _ (reached_next k i x H)) as (? & ? & ? & -> & later).
  destruct (nested_turn k i x H) as (? & ? & -> & ?). do 4 (split; [trivial; lra|]).
  intros sb [<- | ?]; [lra | auto].
Qed.

Theorem invariant_proved : invariant.
Proof.
  intros low c d high turns L W H last.
  destruct (nested_turns (low, c, d, high) turns _ (reached_first (low, c, d, high) ltac:(easy)))
    as ((_ & _ & _ & _ & width) & ? & ? & third & all).
  split; [|easy]. rewrite <- width, third. cbn [first_interval power]. unfold last, last_interval.
  cbn [first_interval]. field. apply pow_nonzero. lra.
Qed.

Lemma finite_turn right : 0 <= right <= 1 -> finite_law (fun _ => True) (turn_law right).
Proof.
  intros H%finite_bernoulli. now apply (finite_map H _ (fun b : bool => if b then 1 else 0)).
Qed.

(** All offers share a price, so the benchmark trades in every round. *)
Lemma shared_price k value turns : is_copy k ->
  (forall p s b, s <= p <= b -> value p p s b = value s s s b) ->
  let p := lower (last_interval k turns) in
  total value p p (nested_pairs k turns) =
  total (fun _ _ s b => value s s s b) p p (nested_pairs k turns).
Proof.
  intros K trades. destruct (nested_turns k turns _ (reached_first k K)) as (R & _ & _ & _ & all).
  apply sum_ext. intros t T. apply trades. apply reached_width in R.
  specialize (all _ (nth_In _ (0, 0) T)). unfold valuations, last_interval. cbn [fst snd]. lra.
Qed.

Theorem nested_bound k right value alpha c T :
  is_copy k -> in_range k -> 0 <= right <= 1 -> is_value value ->
  (forall p s b, s <= p <= b -> value p p s b = value s s s b) ->
  (forall i pq, reached k i ->
     turn_law right (fun x => on (fun p q s b => alpha * value p q s b - value s s s b) pq
                                 (nested_offer k i x)) <= - c) ->
  minimax_at_least full two_prices value alpha T (INR T * c).
Proof.
  intros K range H%finite_turn V trades round. assert (F := finite_iid _ _ T H).
  assert (R := reached_first k K).
  eapply yao_regret; [trivial | |].
  - apply (finite_map F _ (fun turns => (nested_pairs k turns, lower (last_interval k turns)))).
    intros turns [<- _]. split.
    + apply (offers_all _ _ (reached k)); auto using reached_next, nested_units.
    + now apply (reached_unit k), nested_turns.
  - intros l _. cbn beta.
    assert (B := offers_earned _ _ _ (reached_next k) full _ _ _ T H round l _ R).
    apply (Rmult_le_compat_l 1) in B; [|lra]. apply Ropp_le_cancel.
    replace (- (INR T * c)) with (1 * (INR T * - c)) by ring. eapply Rle_trans, B. right.
    rewrite Rmult_1_l, <- (Rmult_1_l (iid _ _ _)) at 1. rewrite Ropp_mult_distr_l, <- (law_scale F).
    apply law_eq. intros turns. unfold regret. cbn [fst snd]. rewrite shared_price by trivial.
    unfold total, earned, on, nested_pairs. rewrite sum_minus, sum_scale. ring.
Qed.

Lemma single_round delta i x : 0 < delta < 1 -> reached (single_copy delta) i ->
  (1 - delta) / 2 <= on (fun _ _ s b => gft s s s b) (0, 0) (nested_offer (single_copy delta) i x)
    /\
  forall pq, turn_law (1 / 2) (fun x => on gft pq (nested_offer (single_copy delta) i x))
             <= (1 + delta) / 4.
Proof.
  intros D H. unfold turn_law. turn H. unfold on, gft. cbn in *. split; intros; cases; lra.
Qed.

Lemma gft_trades p s b : s <= p <= b -> gft p p s b = gft s s s b.
Proof. intros. unfold gft. cases; lra. Qed.

Theorem equation_3_proved : equation_3.
Proof.
  intros delta T l D. apply (offers_earned _ _ _ (reached_next (single_copy delta))).
  - apply finite_turn. lra.
  - intros i pq H. now apply (single_round delta i 0).
  - apply reached_first. cbn. lra.
Qed.

Theorem equation_4_proved : equation_4.
Proof.
  intros delta turns D. assert (K : is_copy (single_copy delta)) by (cbn; lra). cbn zeta.
  rewrite (shared_price _ _ _ K gft_trades).
  destruct (offers_all _ (nested_offer (single_copy delta)) _ (reached_next _)
              (fun sb => (1 - delta) / 2 <= gft (fst sb) (fst sb) (fst sb) (snd sb)) turns
              (fun i x H => proj1 (single_round delta i x D H)) _ (reached_first _ K)) as [<- all].
  rewrite <- sum_const. apply sum_le. intros t T. now apply (proj1 (Forall_nth _ _) all).
Qed.

Theorem theorem_1_proved : theorem_1.
Proof.
  intros eps T E. apply minimax_weaken with (INR T * (eps / 8)); [|lra].
  set (delta := single_delta eps).
  assert (D : 0 < delta < eps / 8) by (unfold delta, single_delta; lra).
  apply (nested_bound (single_copy delta) (1 / 2)); auto using gft_value, gft_trades;
    try (cbn; lra).
  intros i pq H. assert (round := fun x => single_round delta i x ltac:(lra) H).
  generalize (round 0) (round 1). unfold turn_law, on. intros [? gain] [? _]. specialize (gain pq).
  nra.
Qed.

Theorem welfare_lower_proved : welfare_lower.
Proof.
  intros eps T E. apply minimax_weaken with (INR T * (eps ^ 2 / 8)); [|lra].
  apply (nested_bound (lopsided_copy eps) (right_chance eps)); auto using welfare_value;
    try (cbn; unfold right_chance; nra).
  - intros. unfold social_welfare. cases; lra.
  - intros i [p q] H. unfold turn_law. turn H. unfold on, social_welfare, right_chance. cbn in *.
    assert (eps * eps <= eps) by nra. assert (0 <= (2 - eps) * (1 - eps / 2) <= 2) by nra.
    cases; nra.
Qed.
