(** The transaction cost, and Theorem 2 with its instance. *)

From Gamecert Require Import MarketLemmas InstanceAgreement.

Theorem revenue_neutrality_proved : revenue_neutrality.
Proof.
  intros m s. split; [|apply welfare_is]. unfold transaction_cost, transfer.
  now rewrite sum_scale, sum_minus, all_suffered, Rminus_diag_eq, Rmult_0_r.
Qed.

Section Instance.
  Variables (n : nat) (share epsilon : R).
  Hypotheses (N : (2 <= n)%nat) (A : 0 <= share <= 1) (E : 0 < epsilon <= 1).

  Let gains a := nth a (theorem2_gains (INR n) share epsilon) 0.
  Let m := theorem2_market n share epsilon.
  Let harm a := if a =? 3 then 1 else 0.

  Lemma two : 2 <= INR n.
  Proof. apply (le_INR 2), N. Qed.

  Lemma harm_is i a : (i < n)%nat ->
    others m i (fun _ => nth a (theorem2_losses (INR n) share epsilon) 0) = harm a.
  Proof.
    intros I. assert (T := two). rewrite others_const by trivial.
    destruct a as [|[|[|[|[|]]]]]; cbn; field; lra.
  Qed.

  Lemma effective_is i a : (i < n)%nat -> effective m i a = gains a - share * harm a.
  Proof.
    intros. unfold effective, effective_utility. cbn [loss m theorem2_market]. now rewrite harm_is.
  Qed.

  Lemma uniform_welfare s a : (forall i, (i < n)%nat -> choice s i = a) ->
    welfare m s = INR n * (gains a - harm a).
  Proof.
    intros H. rewrite welfare_is, <- sum_const. unfold total_loss. rewrite <- sum_minus.
    apply sum_ext. intros i I. unfold created. cbn [loss gain m theorem2_market].
    now rewrite harm_is, H.
  Qed.

  Lemma instance bound : bound < INR n * (1 - share - epsilon) ->
    exists m, is_market n 2 share m /\ independent m /\
              (exists s, equilibrium m s) /\ forall s, equilibrium m s -> ~ within m bound s.
  Proof.
    intros B. assert (T := two). assert (separate : independent m) by easy.
    exists m. repeat apply conj; trivial.
    - intros i [|[|[|[|[|]]]]] _ _; cbn; lra.
    - intros i j [|[|[|[|[|]]]]] b _ _ _ _ _; cbn; try lra. left. apply Rdiv_lt_0_compat; lra.
    - intros i s I _. unfold created. cbn [loss m theorem2_market]. rewrite harm_is by trivial.
      unfold harm. destruct (_ =? _); lra.
    - exists (repeat 3%nat n). apply equilibrium_effective; trivial.
      split; [apply uniform_profile; auto|]. intros i I. unfold choice.
      rewrite nth_repeated by trivial.
      split; [auto|]. intros b _. rewrite !effective_is by trivial.
      destruct b as [|[|[|[|[|]]]]]; cbn; lra.
    - intros s [S top]%equilibrium_effective close; trivial.
      destruct (Req_dec share 1); [specialize (close s S); nra|].
      specialize (close (repeat 2%nat n) (uniform_profile 4 n 2 ltac:(lia))).
      rewrite (uniform_welfare _ 2), (uniform_welfare s 3) in close; [cbn in close; lra | |].
      + intros i I. destruct (top i I) as [_ best]. specialize (best 3%nat ltac:(auto)).
        rewrite !effective_is in best by trivial.
        destruct (choice s i) as [|[|[|[|[|]]]]]; trivial; cbn in best; lra.
      + apply nth_repeated.
  Qed.
End Instance.

Theorem theorem_2_proved : theorem_2.
Proof.
  split.
  { intros m K separate. split; [auto using dominance|]. intros model [_ share] s.
    now apply equilibrium_within. }
  intros n share bound N A B. assert (T := two n N).
  pose (room := (INR n * (1 - share) - bound) / INR n).
  assert (INR n * room = INR n * (1 - share) - bound) by (unfold room; field; lra).
  apply instance with (Rmin 1 (room / 2)); trivial; unfold Rmin; destruct (Rle_dec _ _); nra.
Qed.
