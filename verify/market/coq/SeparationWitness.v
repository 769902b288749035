(** Lemma 2's printed separation is false: the witness of [market.lemma2.witness], in full.

    There are five sellers, and order 3 is dominant. The run starts from 29, whose gap is 0.600001.
    Rewards follow a script until 28, which is next to 29 and has the gap 1, is activated. *)

From Coq Require Import Classical_Prop.
From Gamecert Require Import Analysis ZoomingReplay ZoomingLearner ZoomingRegret.

Definition level b := hamming 5 b 3.
Definition worth b := nth (level b) [2 / 5; 1 / 5; 0; 0; -200001 / 1000000; -3 / 5] 0.

(** What order b pays after n purchases, and the total s that this leads to. *)
Definition script b n :=
  match level b with 1%nat => -1 / 100000 | 4%nat => If n = 3507 then -1 / 2 else 0 | _ => 0 end.

Definition scripted b n s :=
  match level b with
  | 1%nat => n <= 3507 /\ s = - n / 100000
  | l => n <= 3507 /\ s = 0 \/ n = 3508 /\ s = if l =? 4 then -1 / 2 else 0
  end.

Definition pay (t : nat) n set b := if in_dec Nat.eq_dec 28%nat set then worth b else script b n.

Ltac by_level b := generalize (hamming_le 5 b 3); fold (level b);
  destruct (level b) as [|[|[|[|[|[|?]]]]]]; [intros _ .. | lia].

Lemma geometry b : (b < 2 ^ 5)%nat ->
  (hamming 5 28 b + level b = 5 /\ (level b = 0 -> b = 3) /\ (level b = 5 -> b = 28))%nat.
Proof. do 32 (destruct b; [now vm_compute|]). cbn. lia. Qed.

Section Run.
  Variable T : nat.
  Hypothesis horizon : INR T = 120000.
  Let h := play 5 T 1 29 [28; 2]%nat pay.
  Let active t := snd (state 5 T 1 29 [28; 2]%nat pay t).
  Let L := ln (INR T).

  Lemma long : (2 <= T)%nat.
  Proof. apply INR_le. cbn. lra. Qed.

  Lemma logarithm : 140335 / 1000 <= 12 * L <= 140359 / 1000.
  Proof.
    assert (H : ln (2 ^ 17) = L + ln (2 ^ 17 / 120000)).
    { unfold L. rewrite <- ln_mult by lra. f_equal. rewrite horizon. field. }
    rewrite ln_pow in H by lra. cbn [INR] in H.
    generalize ln_2 (ln_lower (2 ^ 17 / 120000)) (ln_upper (2 ^ 17 / 120000)). lra.
  Qed.

  Lemma run : zooming_run 5 T 1 h active worth 3.
  Proof.
    split; [lia|]. split; [lra|]. split; [right; split; [apply long | lra]|]. split; [|split].
    - split; [cbn; lia|]. intros b _. unfold is_close, distance. change (worth 3) with (2 / 5).
      unfold worth. by_level b; cbn; lra.
    - intros b _. unfold worth. by_level b; cbn; lra.
    - apply play_zooms. cbn. lia.
  Qed.

  Lemma pays t : reward h t = pay t (pulls h t (bought h t)) (active (S t)) (bought h t).
  Proof. apply play_pays. Qed.

  Lemma whole_pulls t b z : pulls h t b <= IZR z \/ IZR z + 1 <= pulls h t b.
  Proof.
    unfold pulls. rewrite INR_IZR_INZ, <- plus_IZR.
    generalize (Z.of_nat (tally t (fun r => bought h r =? b))).
    intros n. destruct (Z_le_gt_dec n z); [left | right]; apply IZR_le; lia.
  Qed.

  Lemma mean_is t b : pulls h t b = 0 /\ sample_mean h t b = total h t b \/
                      1 <= pulls h t b /\ pulls h t b * sample_mean h t b = total h t b.
  Proof.
    unfold sample_mean. generalize (pulls_nonneg h t b).
    destruct (whole_pulls t b 0); [left | right].
    - rewrite Rmax_right; lra.
    - rewrite Rmax_left by lra. split; [|field]; lra.
  Qed.

  Lemma reaches t b c : covers 1 (distance 5 c b) (squared_radius L (pulls h t b))
                        <-> INR (hamming 5 c b) <= 5 * radius T h t b.
  Proof. unfold L. rewrite (covers_iff T h long) by lra. unfold distance. cbn [INR]. lra. Qed.

  (** While 28 is covered, some index is at least twice the radius after 3507 purchases. So the
      order chosen has not come to the end of its script. *)
  Lemma script_goes_on t : (t < T)%nat -> covered 5 T 1 h t (active t) 28 ->
    ~ In 28%nat (active t) ->
    (forall b, scripted b (pulls h t b) (total h t b)) ->
    pulls h t (bought h t) <= if level (bought h t) =? 1 then 3506 else 3507.
  Proof.
    intros I (b & B & near%reaches) early so_far. assert (log := logarithm).
    assert (top :=
      proj2 (proj2 (round _ _ _ _ _ _ _ run t I)) b (stays_active _ _ _ _ _ _ _ run t b I B)).
    destruct (geometry b (active_valid _ _ _ _ _ _ _ run t b ltac:(lia) B)) as (far & _ & last).
    assert (other : level b <> 5%nat) by (intros E%last; congruence). clear last.
    unfold index, zooming_index in top. set (a := bought h t) in *.
    destruct (radius_facts T h long t b) as (P & _ & X), (radius_facts T h long t a) as (Q & _ & Y).
    fold L in X, Y. generalize (so_far b) (mean_is t b) (pulls_nonneg h t b). intros Sb Mb Nb.
    assert (high : exists c, 1 / 5 <= c /\ 12 * L <= 3508 * c ^ 2 /\
      2 * c <= sample_mean h t a + 2 * radius T h t a).
    { unfold scripted in Sb. destruct (Nat.eq_dec (level b) 1) as [one | rest].
      - replace (hamming 5 28 b) with 4%nat in near by lia. rewrite one in Sb. cbn [INR] in near.
        assert (-1 <= sample_mean h t b) by (destruct Mb; nra). exists (1 / 4). lra.
      - assert (1 <= INR (hamming 5 28 b)) by (apply (le_INR 1); generalize (hamming_le 5 b 3);
          fold (level b); lia).
        assert (R : 1 / 25 <= radius T h t b ^ 2) by nra.
        assert (pulls h t b <= 3507 /\ total h t b = 0) as [few zero].
        { destruct (level b) as [|[|]]; try easy; destruct Sb as [| [E _]]; trivial; rewrite E in X;
            lra. }
        assert (sample_mean h t b = 0) by (destruct Mb; nra). exists (radius T h t b).
        repeat split; nra. }
    destruct high as (c & C & large & below).
    generalize (so_far a) (mean_is t a) (whole_pulls t a 3506). unfold scripted.
    clear - C large below Q Y log. destruct (level a) as [|[|l]]; cbn [Nat.eqb]; intros Sa Ma W.
    2: { destruct W as [|W]; trivial. replace (pulls h t a) with 3507 in * by lra.
         assert (radius T h t a <= c) by nra. lra. }
    all: destruct Sa as [| [E s]]; [lra|]; rewrite E in *; assert (radius T h t a < 1 / 5) by nra.
    - lra.
    - destruct (l =? 2); lra.
  Qed.

  (** Order 2 is opposite 29, so it is the first to be activated. It then keeps 3 covered. *)
  Lemma before_activation t : (t <= T)%nat -> ~ In 28%nat (active t) ->
    (active t = [29%nat] \/ In 2%nat (active t)) /\ ~ In 3%nat (active t) /\
    forall b, scripted b (pulls h t b) (total h t b).
  Proof.
    induction t; intros I still.
    { split; [now left|]. split; [cbn; lia|]. intros b. unfold scripted. by_level b; cbn; lra. }
    assert (early : ~ In 28%nat (active t)) by (intro;
      now apply still, (stays_active _ _ _ _ _ _ _ run)).
    destruct IHt as (start & idle & so_far); [lia | trivial |].
    assert (C : covered 5 T 1 h t (active t) 28).
    { apply NNPP. intros N. apply still. unfold active.
      rewrite (play_prefers 5 T 1 29 _ pay t [] 28 [2%nat]); cbn [In]; auto. }
    assert (sets : (active (S t) = [29%nat] \/ In 2%nat (active (S t))) /\
      ~ In 3%nat (active (S t))).
    { destruct (round _ _ _ _ _ _ _ run t I) as [[[_ ->] | (b & _ & N & E)] _]; auto.
      destruct start as [alone | two].
      - replace (active (S t)) with [2; 29]%nat; [cbn; intuition lia|]. rewrite <- alone. symmetry.
        apply (play_prefers 5 T 1 29 _ pay t [28%nat] 2 []); auto. intros (c & A & wide%reaches).
        fold (active t) in A. apply N. exists c. split; trivial. apply reaches. rewrite alone in A.
        destruct A as [<-|[]].
        eapply Rle_trans; [apply le_INR, hamming_le | exact wide].
      - rewrite E. split; [now do 2 right|]. intros [-> | ?]; [|easy]. apply N. exists 2%nat.
        split; trivial.
        apply reaches. change (INR _) with 1. destruct (radius_facts T h long t 2) as (P & _ & X).
        generalize (proj1 (so_far 2%nat)) logarithm. fold L in X. intros.
        assert (1 / 25 <= radius T h t 2 ^ 2) by nra. nra. }
    split; [apply sets|]. split; [apply sets|]. intros b. rewrite pulls_next.
    change (total h (S t) b) with (total h t b + if bought h t =? b then reward h t else 0).
    destruct (Nat.eqb_spec (bought h t) b) as [<-|]; [|now rewrite !Rplus_0_r].
    generalize (script_goes_on t I C early so_far) (so_far (bought h t))
      (whole_pulls t (bought h t) 3506).
    rewrite pays. unfold pay. destruct in_dec; [easy|]. unfold scripted, script.
    by_level (bought h t); cbn [Nat.eqb]; branches; lra.
  Qed.

  Lemma activated : In 28%nat (active T).
  Proof.
    apply NNPP. intros (_ & _ & so_far)%before_activation; trivial.
    assert (H : sum (2 ^ 5) (pulls h T) <= sum (2 ^ 5) (fun _ => 3508)).
    { apply sum_le. intros b _. generalize (so_far b). unfold scripted. by_level b; lra. }
    rewrite all_pulls, sum_const, pow_INR in H by apply (bought_valid _ _ _ _ _ _ _ run).
    cbn [INR] in H. lra.
  Qed.

  (** The script stays within the radii, and rewards that equal their means keep it so. *)
  Lemma small_error t b : (t <= T)%nat -> (b < 2 ^ 5)%nat ->
    (total h t b - pulls h t b * worth b) ^ 2 * (pulls h t b + 1) <= 12 * L * pulls h t b ^ 2.
  Proof.
    assert (log := logarithm). intros I B. induction t; [cbn; lra|].
    destruct (in_dec Nat.eq_dec 28%nat (active (S t))) as [late | early].
    - specialize (IHt ltac:(lia)). rewrite pulls_next.
      change (total h (S t) b) with (total h t b + if bought h t =? b then reward h t else 0).
      destruct (Nat.eqb_spec (bought h t) b) as [E|]; [|now rewrite !Rplus_0_r].
      rewrite pays, E. unfold pay. destruct in_dec; [|easy]. assert (N := pulls_nonneg h t b).
      replace (_ - _) with (total h t b - pulls h t b * worth b) by ring.
      revert IHt N. generalize (pow2_ge_0 (total h t b - pulls h t b * worth b)).
      generalize (pulls h t b). intros m. generalize ((total h t b - m * worth b) ^ 2).
      intros e P H N.
      assert (0 <= L * m) by (clear - N log; nra).
      assert (e <= 12 * L * m) by (apply Rmult_le_reg_r with (m + 1); lra). lra.
    - destruct (before_activation (S t) I early) as (_ & idle & Sb). specialize (Sb b). clear IHt.
      destruct (geometry b B) as (_ & first & last).
      assert (never : level b = 0%nat \/ level b = 5%nat -> pulls h (S t) b = 0).
      { intros [->%first | ->%last]; now apply (inactive _ _ _ _ _ _ _ run). }
      revert Sb never. generalize (pulls_nonneg h (S t) b).
      generalize (pulls h (S t) b) (total h (S t) b).
      intros m s N. assert (M := pow2_ge_0 m). unfold scripted, worth. clear - N M log.
      by_level b; cbn [nth Nat.eqb]; intros Sb never.
      1, 6: rewrite never in * by auto; replace s with 0 by lra; lra.
      1: destruct Sb as [few ->]; nra.
      all: destruct Sb as [[few ->] | [-> ->]]; nra.
  Qed.

  Lemma is_clean : clean 5 T h worth.
  Proof.
    intros t b I B. generalize (small_error t b I B) logarithm.
    destruct (radius_facts T h long t b) as (P & _ & X). fold L in X. rewrite <- X. intros H log.
    enough (Q : (sample_mean h t b - worth b) ^ 2 <= radius T h t b ^ 2).
    { revert Q. generalize (sample_mean h t b - worth b). intros e Q. apply Rabs_le. split; nra. }
    destruct (mean_is t b) as [[N ->] | [N M]].
    - rewrite N in *. replace (total h t b) with 0 by nra. unfold worth. by_level b; cbn [nth]; lra.
    - rewrite <- M in H.
      apply Rmult_le_reg_l with (pulls h t b ^ 2 * (pulls h t b + 1)); [nra | lra].
  Qed.

  Lemma refutes : lemma_2_separation_fails.
  Proof.
    assert (range : forall b, -3 / 5 <= worth b <= 2 / 5) by (intros b; unfold worth; by_level b;
      cbn; lra).
    assert (start : forall t, (t <= T)%nat -> In 29%nat (active t)).
    { induction t; intros; [now left|]. apply (stays_active _ _ _ _ _ _ _ run); auto with arith. }
    exists 5%nat, T, h, active, worth, 3%nat, 29%nat, 28%nat.
    split; [apply run|]. split; [apply is_clean|]. do 2 (split; trivial). split.
    { intros t. rewrite pays. unfold pay, script. destruct in_dec; trivial.
      by_level (bought h t); branches; lra. }
    split; [auto|]. split; [apply activated|]. split; [easy|].
    change (1 / INR 5 < Rmin (2 / 5 - -200001 / 1000000) (2 / 5 - -3 / 5) / 3).
    rewrite Rmin_left; cbn; lra.
  Qed.
End Run.

Theorem lemma_2_separation_fails_proved : lemma_2_separation_fails.
Proof. apply (refutes (Z.to_nat 120000)). now rewrite INR_IZR_INZ, Z2Nat.id. Qed.
