(** Theorem 5: matching pennies, among any number of worse orders. *)

From Gamecert Require Import MarketLemmas InstanceAgreement.

Section Pennies.
  Variables (count x : nat) (prize share : R).
  Let m := pennies count x prize share.

  Lemma pennies_in_model : 0 <= prize <= 1 -> (x = O -> prize = 0) -> in_model m.
  Proof.
    intros P nothing. repeat apply conj.
    - intros i _. cbn. destruct x; cbn; auto.
    - intros i a _ _. cbn. destruct (orb _ _); lra.
    - intros i j a b _ _ _ _ _. cbn. destruct (andb _ _); [destruct (Bool.eqb _ _)|]; lra.
    - intros i s I _. unfold created. eapply Rle_trans; [apply (others_le m i _ (fun _ => 1))|].
      + intros. cbn. destruct (andb _ _); [destruct (Bool.eqb _ _)|]; lra.
      + rewrite others_const by trivial. cbn. lra.
  Qed.

  (** One of the two buyers gains by a move to x or to x + 1. *)
  Lemma no_equilibrium s : (S x < count)%nat -> 0 <= share <= 1 -> share <> 1 / 2 ->
    prize = 1 \/ (x = O /\ count = 2%nat) -> ~ equilibrium m s.
  Proof.
    intros X A half P [V stable]%equilibrium_iff.
    inversion V as [|a ? ? ? Ha W]; inversion W as [|b ? ? ? Hb Z]; inversion Z; subst.
    cbn in Ha, Hb.
    generalize (stable 0 x)%nat (stable 0 (S x))%nat (stable 1 x)%nat (stable 1 (S x))%nat.
    intros H1 H2 H3 H4. clear stable V W Z.
    generalize (H1 ltac:(cbn; lia) ltac:(cbn; lia)) (H2 ltac:(cbn; lia) ltac:(cbn; lia))
      (H3 ltac:(cbn; lia) ltac:(cbn; lia)) (H4 ltac:(cbn; lia) ltac:(cbn; lia)). clear H1 H2 H3 H4.
    rewrite !utility_is. unfold created, suffered, others. assert (D : S x <> x) by lia.
    unfold m, pennies. remember (S x) as y. cbn.
    assert (xy : x =? y = false) by (apply Nat.eqb_neq; lia).
    assert (yx := proj2 (Nat.eqb_neq _ _) D).
    destruct (Nat.eqb_spec a x) as [->|]; [|destruct (Nat.eqb_spec a y) as [->|]];
      (destruct (Nat.eqb_spec b x) as [->|]; [|destruct (Nat.eqb_spec b y) as [->|]]);
      rewrite ?Nat.eqb_refl, ?xy, ?yx; cbn; destruct P; lra || lia.
  Qed.
End Pennies.

Theorem theorem_5_proved : theorem_5.
Proof.
  intros k share K A half. exists (theorem5_market k share). unfold theorem5_market, is_market.
  destruct (Nat.eqb_spec k 1) as [->|].
  - split; [do 3 (split; trivial); apply pennies_in_model; trivial; lra|].
    intros. apply no_equilibrium; auto.
  - split; [do 3 (split; trivial); apply pennies_in_model; lra || easy|].
    intros. apply no_equilibrium; auto. generalize (Nat.pow_le_mono_r 2 2 k). cbn. lia.
Qed.
