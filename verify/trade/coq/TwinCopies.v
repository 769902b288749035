(** Lemma 1 and Theorem 3. *)

From Gamecert Require Import NestedIntervals RandomWalk.
From Gamecert Require claim_trade_thm3_every_horizon.

Theorem lemma_1_proved : lemma_1.
Proof.
  intros n. destruct (walk_distance n) as [square positive]. assert (N := pos_INR n).
  generalize (sqrt_pos (INR n)) (sqrt_pos (INR n / 2)) (sqrt_sqrt (INR n) N)
    (sqrt_sqrt (INR n / 2) ltac:(lra)). split; nra.
Qed.

Lemma finite_coins : finite_law (fun _ => True) three_coins.
Proof.
  assert (H := finite_turn (1 / 2) ltac:(lra)). unfold three_coins.
  apply (finite_bind H _ (fun x f => turn_law _ (fun y => turn_law _ (fun z => f (x, y, z))))).
  intros x _. apply (finite_bind H _ (fun y f => turn_law _ (fun z => f (x, y, z)))).
  intros y _. now apply (finite_map H).
Qed.

(** How much more often the left copy is chosen than the right. *)
Definition lead : list (R * R * R) -> R :=
  fold_right (fun x rest => rest + If 2 * snd x < 1 then 1 else -1) 0.

Lemma lead_walk T : forall f, iid three_coins T (fun xs => f (lead xs)) = random_walk T f.
Proof.
  induction T; intros f; [easy|]. rewrite iid_first.
  erewrite (law_eq three_coins) by (intros x; apply (IHT (fun y => f (y + _)))).
  unfold three_coins, turn_law. cbn. cases. unfold Rminus at 8. change (- (1)) with (-1). lra.
Qed.

Section Twins.
  Variable delta : R.
  Hypothesis small : 0 < delta < 1 / 4.

  Definition both_reached (ij : interval * interval) : Prop :=
    reached (left_copy delta) (fst ij) /\ reached (right_copy delta) (snd ij).

  Lemma twins_first : both_reached (first_twins delta).
  Proof. split; apply reached_first; cbn; lra. Qed.

  Lemma twins_next ij x : both_reached ij -> both_reached (next_twins delta ij x).
  Proof. intros []. split; now apply reached_next. Qed.

  Lemma twins_sequence xs : is_sequence (length xs) (twin_pairs delta xs).
  Proof.
    apply (offers_all _ _ _ twins_next), twins_first. intros ij x [L R].
    unfold twin_offer, on, choose_copy. cbn [fst snd].
    branches; apply nested_units; trivial; cbn; lra.
  Qed.

  Lemma twins_earned T l :
    iid three_coins T (fun xs => earned full gft l (twin_pairs delta xs)) <= INR T * (1 / 16).
  Proof.
    apply (offers_earned _ _ _ twins_next); auto using finite_coins, twins_first.
    intros [i j] [p q] [L R]. unfold three_coins, turn_law, twin_offer. cbn [fst snd] in *.
    turn L. turn R. unfold on, choose_copy, nested_step. cbn in *.
    rewrite !(branch_true (2 * 0 < 1)), !(branch_false (2 * 1 < 1)) by lra. unfold gft. cases; lra.
  Qed.

  Definition inside p (i : interval) := lower i <= p <= upper i.

  (** A price in a copy's last interval trades whenever that copy is chosen. *)
  Lemma twins_total p q xs : forall ij, both_reached ij ->
    let last := fold_left (next_twins delta) xs ij in
    let v := offers (next_twins delta) (twin_offer delta) ij xs in
    both_reached last /\
    (inside p (fst last) -> inside q (snd last) -> inside p (fst ij) /\ inside q (snd ij) /\
       (1 / 4 - delta) * (INR (length xs) + lead xs) / 2 <= total gft p p v /\
       (1 / 4 - delta) * (INR (length xs) - lead xs) / 2 <= total gft q q v).
  Proof.
    induction xs as [|x xs IH]; intros ij H; [cbn; intuition lra|].
    destruct (IH _ (twins_next ij x H)) as [last later]. split; [exact last|]. intros P Q.
    generalize (later P Q). clear IH last later P Q. cbn [offers length lead fold_right].
    rewrite !total_first, S_INR. fold lead.
    generalize (total gft p p (offers (next_twins delta) (twin_offer delta) (next_twins delta ij x)
      xs))
      (total gft q q (offers (next_twins delta) (twin_offer delta) (next_twins delta ij x) xs)).
    intros a b. destruct H as [L R]. unfold inside, next_twins, twin_offer. turn L. turn R.
    unfold on, gft. cbn -[lead] in *.
    destruct (classic (2 * snd x < 1)) as [C|C];
      [rewrite !(branch_true _ _ _ C) | rewrite !(branch_false _ _ _ C)];
      (destruct (classic (2 * fst (fst x) < 1)) as [A|A];
        [rewrite !(branch_true _ _ _ A) | rewrite !(branch_false _ _ _ A)]);
      (destruct (classic (2 * snd (fst x) < 1)) as [B|B];
        [rewrite !(branch_true _ _ _ B) | rewrite !(branch_false _ _ _ B)]);
      intros; cases; lra.
  Qed.

  Definition better_price xs : R :=
    let (i, j) := fold_left (next_twins delta) xs (first_twins delta) in
    If 0 <= lead xs then lower i else lower j.

  Lemma better_total xs : in_unit (better_price xs) /\
    (1 / 4 - delta) / 2 * (INR (length xs) + Rabs (lead xs)) <=
    total gft (better_price xs) (better_price xs) (twin_pairs delta xs).
  Proof.
    generalize (fun p q => twins_total p q xs _ twins_first). unfold better_price, twin_pairs.
    destruct fold_left as [i j]. intros H. destruct (H (lower i) (lower j)) as [[L R] totals].
    destruct totals as (_ & _ & ? & ?);
      [apply reached_width in L | apply reached_width in R |]; try (unfold inside; cbn in *; lra).
    split; [unfold in_unit; cbn in L, R | split_Rabs]; branches; lra.
  Qed.
End Twins.

Theorem equation_5_proved : equation_5.
Proof. intros delta T l small. now apply twins_earned. Qed.

Theorem theorem_3_proved : theorem_3.
Proof.
  intros [|n].
  { apply (yao_regret _ _ _ _ _ _ (fun f => f ([], 0))); auto using gft_value.
    - apply finite_sure. repeat split; cbn; trivial; lra.
    - intros. unfold regret. cbn. rewrite sqrt_0. lra. }
  set (T := S n). assert (1 <= INR T) by (apply (le_INR 1); lia).
  pose (delta := twin_delta (sqrt (INR T))).
  destruct (proj1 (claim_trade_thm3_every_horizon.proved (INR T) (sqrt (INR T))) ltac:(lra))
    as (? & ? & margin).
  assert (small : 0 < delta < 1 / 4) by (unfold delta, twin_delta; lra).
  assert (F := finite_iid _ _ T finite_coins).
  eapply yao_regret; [apply gft_value | |].
  - apply (finite_map F _ (fun xs => (twin_pairs delta xs, better_price delta xs))).
    intros xs [<- _]. split; [now apply twins_sequence | now apply better_total].
  - intros l _. unfold regret. cbn [fst snd]. linear F.
    assert (best : iid three_coins T (fun xs => (1 / 4 - delta) / 2 * (INR T + Rabs (lead xs))) <=
      iid three_coins T (fun xs => let p := better_price delta xs in
        total gft p p (twin_pairs delta xs))).
    { apply (law_le F). intros xs [<- _]. now apply better_total. }
    cbn zeta in best.    revert best. linear F. rewrite lead_walk.
    change (1 / (130 * sqrt (INR T))) with delta in margin.
    generalize (twins_earned delta small T l) (lemma_1_proved T). nra.
Qed.
