(** Lemma 1. A failure belongs to an order's first round and a number of purchases. Azuma's
    inequality bounds each such pair, with no conditioning and no union over all 2^k orders. *)

From Coq Require Import Bool Classical_Prop.
From Gamecert Require Import BuyerHistories.

Section History.
  Variable h : history.
  Let times t a := tally t (fun r => bought h r =? a).

  (** Round t is among the first n purchases of the order that was bought in round [start]. *)
  Definition selected start n t :=
    (start <=? t) && ((bought h t =? bought h start) && (times t (bought h start) <? n)).

  Lemma times_next t a : times (S t) a = (times t a + Nat.b2n (bought h t =? a))%nat.
  Proof. exact (tally_last t _). Qed.

  Lemma times_monotone a r t : (r <= t)%nat -> (times r a <= times t a)%nat.
  Proof. induction 1; rewrite ?times_next; lia. Qed.

  Lemma few_selected start n t :
    (tally t (selected start n) <= Nat.min n (times t (bought h start)))%nat.
  Proof.
    induction t; [cbn; lia|]. rewrite tally_last, times_next. unfold selected at 2.
    destruct (start <=? t), (_ =? _), (Nat.ltb_spec (times t (bought h start)) n); cbn; lia.
  Qed.

  Lemma first_purchase a t : (0 < times t a)%nat -> exists start,
    (start + times t a <= t)%nat /\ bought h start = a /\ times start a = O.
  Proof.
    induction t; [easy|]. rewrite times_next. destruct (times t a) eqn:N.
    - destruct (Nat.eqb_spec (bought h t) a); [|easy]. exists t. cbn [Nat.b2n]. lia.
    - destruct IHt as (start & H); [lia|]. exists start. destruct (_ =? a); cbn [Nat.b2n]; lia.
  Qed.

  Lemma selected_total u start t T : (t <= T)%nat -> let a := bought h start in times start a = O ->
    sum T (fun r => if selected start (times t a) r then reward h r - u (bought h r) else 0)
    = total h t a - pulls h t a * u a.
  Proof.
    intros I a first. induction I as [|T I IH].
    - unfold total, pulls. rewrite tally_sum, Rmult_comm, <- sum_scale, <- sum_minus.
      apply sum_ext. intros r R. unfold selected. fold a.
      generalize (times_monotone a (S r) t R) (times_monotone a (S r) start). rewrite times_next.
      destruct (Nat.eqb_spec (bought h r) a) as [->|]; [|rewrite andb_false_r; intros; ring].
      destruct (Nat.leb_spec start r), (Nat.ltb_spec (times r a) (times t a));
        cbn; intros; lra || lia.
    - cbn [sum]. rewrite IH. unfold selected. fold a.
      rewrite (proj2 (Nat.ltb_ge _ _) (times_monotone a t T I)), !andb_false_r. ring.
  Qed.
End History.

Section Buyer.
  Variables (k T : nat) (A : Type) (E : expectation A) (h : A -> history) (u : nat -> R).
  Hypotheses (long : (2 <= T)%nat) (N : noisy k T E h u).

  (** The mean of those n rewards leaves a radius c below 2. *)
  Let strays start n x := exists c, 0 <= c < 2 /\ (INR n + 1) * c ^ 2 = 12 * ln (INR T) /\
    INR n * c <= Rabs (sum T (fun t =>
      if selected (h x) start n t then reward (h x) t - u (bought (h x) t) else 0)).

  Lemma strays_seldom start n : (0 < n)%nat -> probability E (strays start n) <= 16 / INR T ^ 6.
  Proof.
    intros P%lt_0_INR. destruct (horizon_bounds T long) as [two L], N as (price & U & round).
    assert (power : 0 < INR T ^ 6) by (apply pow_lt; lra).
    destruct (classic (exists x, strays start n x)) as [(_ & c & C & size & _) | never].
    2: { rewrite probability_never by eauto. apply div_nonneg; lra. }
    eapply Rle_trans; [|eapply Rle_trans].
    2: apply (azuma_two_sided E (fun t x y => agree t (h x) (h y)) T
                (fun t x => reward (h x) t - u (bought (h x) t))
                (fun t x => -1 - price (bought (h x) t) - u (bought (h x) t))
                (fun t x => selected (h x) start n t) 2 (INR n) (INR n * c)); try nra.
    - apply probability_le. intros x (c' & C' & size' & far).
      assert (c' ^ 2 = c ^ 2) by nra. now replace c with c' by nra.
    - intros t x I. destruct (proj1 (round t I) x) as [B%U ?]. lra.
    - intros t I x y [B _]. now rewrite B.
    - intros r t I x y [B _]. unfold selected. destruct (Nat.leb_spec start r); trivial.
      rewrite (same_counts (h x) (h y)), !B; intros; try apply B; trivial; lia.
    - intros r t I x y [B R]. now rewrite B, R by lia.
    - now apply round.
    - intros x. rewrite <- tally_sum. apply le_INR.
      eapply Nat.le_trans; [apply few_selected | apply Nat.le_min_l].
    - replace (16 / INR T ^ 6) with (2 * exp (ln 8 + - ln (INR T ^ 6)))
        by (rewrite exp_plus, exp_Ropp, !exp_ln by lra; field; lra).
      apply Rmult_le_compat_l, exp_monotone; [lra|]. rewrite ln_pow by lra.
      replace (_ / (INR n * _)) with (INR n * c ^ 2 / 2) by (field; lra).
      generalize (ln_at_least 2 3 8). cbn [INR]. nra.
  Qed.

  Lemma unclean x : ~ clean k T (h x) u ->
    exists start, (start < T)%nat /\ exists n, (n < T - 1 - start)%nat /\ strays start (2 + n) x.
  Proof.
    intros bad. apply NNPP. intros none. apply bad. intros t a I B. apply Rnot_lt_le. intros far.
    destruct (horizon_bounds T long) as [_ L], N as (price & U & round), (U a B) as [P V].
    destruct (radius_facts T (h x) long t a) as (C & _ & size). set (c := radius T (h x) t a) in *.
    assert (range : (-1 - price a) * pulls (h x) t a <= total (h x) t a
      <= (1 - price a) * pulls (h x) t a).
    { unfold pulls. rewrite tally_sum, <- !sum_scale.
      split; apply sum_le; intros r R; generalize (proj2 (proj1 (round r ltac:(lia)) x));
        destruct (Nat.eqb_spec (bought (h x) r) a) as [->|]; lra. }
    generalize (first_purchase (h x) a t) (fun start => selected_total (h x) u start t T I).
    unfold sample_mean, pulls in *. cbn zeta. intros first totals.
    remember (tally t (fun r => bought (h x) r =? a)) as n eqn:count. destruct n as [|n].
    { cbn [INR] in *. replace (total (h x) t a) with 0 in far by lra.
      revert far. unfold Rabs, Rdiv. destruct Rcase_abs; nra. }
    assert (one : 1 <= INR (S n)) by (apply (le_INR 1); lia). rewrite Rmax_left in far by trivial.
    set (mean := _ / _) in far.
    assert (M : total (h x) t a = INR (S n) * mean) by (unfold mean; field; lra).
    assert (small : c < 2).
    { assert (-1 - price a <= mean <= 1 - price a) by (split; nra).
      revert far. unfold Rabs. destruct Rcase_abs; lra. }
    destruct n as [|n]; [cbn [INR] in size; nra|].
    destruct first as (start & early & same & first); [lia|].
    apply none. exists start. split; [lia|]. exists n. split; [lia|]. exists c.
    do 2 (split; [trivial; lra|]).
    specialize (totals start). rewrite same, <- count in totals. cbn [Nat.add].
    rewrite totals, M, <- Rmult_minus_distr_l, Rabs_mult, (Rabs_pos_eq (INR _)) by (trivial; lra).
    nra.
  Qed.

  Lemma unclean_seldom : probability E (fun x => ~ clean k T (h x) u) <= 2 / INR T ^ 3.
  Proof.
    destruct (horizon_bounds T long) as [two _].
    eapply Rle_trans; [apply probability_le, unclean|]. eapply Rle_trans; [apply union_bound|].
    apply Rle_trans with (sum T (fun start => 16 / INR T ^ 6 * (INR T - 1 - INR start))).
    - apply sum_le. intros start I. eapply Rle_trans; [apply union_bound|].
      replace (INR T - 1 - INR start) with (INR (T - 1 - start)) by now rewrite !minus_INR by lia.
      rewrite Rmult_comm, <- sum_const. apply sum_le. intros. apply strays_seldom. lia.
    - assert (gauss : forall n, sum n INR = INR n * (INR n - 1) / 2).
      { induction n; cbn [sum]; rewrite ?S_INR; cbn [INR]; lra. }
      rewrite sum_scale, sum_minus, sum_const, gauss.
      replace (2 / INR T ^ 3)
        with (16 / INR T ^ 6 * (INR T * (INR T - 1) / 2) + 2 * (INR T - 2) ^ 2 / INR T ^ 5)
        by (field; lra).
      enough (0 <= 2 * (INR T - 2) ^ 2 / INR T ^ 5) by lra.
      apply div_nonneg; [nra | apply pow_lt; lra].
  Qed.
End Buyer.

Theorem lemma_1_buyer_proved : lemma_1_buyer.
Proof.
  intros k T A E h u long N. generalize (unclean_seldom k T A E h u long N).
  rewrite probability_not. lra.
Qed.

Theorem lemma_1_proved : lemma_1.
Proof.
  intros n k T A E h u long few%le_INR N. destruct (horizon_bounds T long) as [two _].
  enough (H : probability E (fun x => ~ forall i, (i < n)%nat -> clean k T (h i x) (u i))
              <= 2 / INR T ^ 2) by (rewrite probability_not in H; lra).
  apply Rle_trans with (sum n (fun i => probability E (fun x => ~ clean k T (h i x) (u i)))).
  - eapply Rle_trans; [|apply union_bound]. apply probability_le. intros x bad.
    apply NNPP. intros none. apply bad. intros i I. apply NNPP. eauto.
  - apply Rle_trans with (sum n (fun _ => 2 / INR T ^ 3)); [auto using sum_le, unclean_seldom|].
    replace (2 / INR T ^ 2) with (INR T * (2 / INR T ^ 3)) by (field; lra). rewrite sum_const.
    apply Rmult_le_compat_r; trivial. apply div_nonneg; [|apply pow_lt]; lra.
Qed.
